import { Cloud, Cpu, Folder, FolderLock, Shield, ShieldAlert } from "lucide-react";
import { useEffect } from "react";
import { runState } from "../chat/state";
import type { Status } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { baseName } from "./format";
import { newChat, show, stop, useSession } from "./session";
import { hasShortcutKey, shortcut } from "./shortcuts";

function onShortcut(event: KeyboardEvent): void {
  if (!hasShortcutKey(event)) return;
  if (event.key === "n") newChat();
  else if (event.key === "o" && runState(useSession.getState().chat) === "idle") show("workspace");
  else if (event.key === "." && runState(useSession.getState().chat) !== "idle") void stop();
  else return;
  event.preventDefault();
}

export function Footer({ status }: { status: Status }) {
  const finished = useSession(({ chat }) => chat.entries.length > 0 && runState(chat) === "idle");
  const context = useSession((session) => session.chat.context);
  const info = useSession((session) => session.chat.info);
  const busy = useSession(({ chat }) => runState(chat) !== "idle");
  useEffect(() => {
    window.addEventListener("keydown", onShortcut);
    return () => window.removeEventListener("keydown", onShortcut);
  }, []);

  return (
    <footer className="footer">
      <button type="button" className="link model" title="Change the model" onClick={() => show("model")}>
        {status.remoteHost ? <Cloud /> : <Cpu />}
        <span>
          {status.model} · {status.remoteHost ? `sends to ${status.remoteHost}` : "on this computer"}
        </span>
      </button>
      <button
        type="button"
        className="link place"
        title="Choose a folder to work in"
        disabled={busy}
        onClick={() => show("workspace")}
      >
        {info?.confineReads ? <FolderLock /> : <Folder />}
        <span>{info?.workspace ? baseName(info.workspace) : "Scratch folder"}</span>
      </button>
      <button
        type="button"
        className={`link ${status.sandboxProblem ? "warning" : ""}`}
        aria-label={status.sandboxProblem ? "No sandbox" : "Permissions and undo"}
        title={status.sandboxProblem ? `Commands are not confined: ${status.sandboxProblem}.` : "Permissions and undo"}
        onClick={() => show("access")}
      >
        {status.sandboxProblem ? (
          <>
            <ShieldAlert /> No sandbox
          </>
        ) : (
          <Shield />
        )}
      </button>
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
