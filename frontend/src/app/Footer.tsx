import { Cloud, Cpu, ShieldAlert } from "lucide-react";
import { useEffect } from "react";
import { runState } from "../chat/state";
import type { Status } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { newChat, setChoosingModel, stop, useSession } from "./session";
import { hasShortcutKey, shortcut } from "./shortcuts";

function onShortcut(event: KeyboardEvent): void {
  if (!hasShortcutKey(event)) return;
  if (event.key === "n") newChat();
  else if (event.key === "." && runState(useSession.getState().chat) !== "idle") void stop();
  else return;
  event.preventDefault();
}

export function Footer({ status }: { status: Status }) {
  const finished = useSession(({ chat }) => chat.entries.length > 0 && runState(chat) === "idle");
  const context = useSession((session) => session.chat.context);
  useEffect(() => {
    window.addEventListener("keydown", onShortcut);
    return () => window.removeEventListener("keydown", onShortcut);
  }, []);

  return (
    <footer className="footer">
      <button type="button" className="link model" title="Change the model" onClick={() => setChoosingModel(true)}>
        {status.remoteHost ? <Cloud /> : <Cpu />}
        <span>
          {status.model} · {status.remoteHost ? `sends to ${status.remoteHost}` : "on this computer"}
        </span>
      </button>
      {status.sandboxProblem && (
        <span className="warning" title={`Commands are not confined: ${status.sandboxProblem}.`}>
          <ShieldAlert /> No sandbox
        </span>
      )}
      <span className="spacer" />
      {context && context.percent >= 50 && <span>Context {context.percent}% full</span>}
      {finished && (
        <button type="button" className="link" onClick={newChat}>
          New chat {bridge && <kbd>{shortcut("N")}</kbd>}
        </button>
      )}
      {bridge && (
        <button type="button" className="link" onClick={() => bridge?.Hide()}>
          Hide <kbd>Esc</kbd>
        </button>
      )}
    </footer>
  );
}
