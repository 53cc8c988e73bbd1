import "./composer.css";
import { ArrowUp, Paperclip, Square } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { attach, detach, send, setDraft, stop, useSession } from "../app/session";
import { shortcut } from "../app/shortcuts";
import { openQuestion, runState } from "../chat/state";
import { bridge, onShown } from "../host/host";
import { Attachments } from "./Attachments";

/** WebKit sends the Enter that confirms an IME's text after compositionend, with this code. */
const imeKeyCode = 229;

function sendOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === imeKeyCode) return;
  event.preventDefault();
  void send();
}

export function Composer() {
  const draft = useSession((session) => session.draft);
  const attachments = useSession((session) => session.attachments);
  const state = useSession((session) => runState(session.chat));
  const started = useSession((session) => session.chat.entries.length > 0);
  const asked = useSession((session) => openQuestion(session.chat)?.kind === "clarify");
  const input = useRef<HTMLTextAreaElement>(null);

  useEffect(() => onShown(() => input.current?.focus()), []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these removes a button that may have had the focus
  useEffect(() => input.current?.focus(), [state, started, attachments]);

  return (
    <div className="composer">
      <Attachments paths={attachments} onRemove={detach} />
      <div className="composer-row">
        <div className="growing" data-text={draft}>
          <textarea
            ref={input}
            rows={1}
            dir="auto"
            aria-label="Message"
            placeholder={asked ? "Type your answer" : started ? "Ask a follow-up" : "Ask OSagent to do something"}
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
            onKeyDown={sendOnEnter}
          />
        </div>
        {bridge && (
          <button
            type="button"
            className="round"
            aria-label="Attach files"
            title="Attach files, or drop them here"
            onClick={async () => attach((await bridge?.PickFiles()) ?? [])}
          >
            <Paperclip />
          </button>
        )}
        {state === "idle" || (asked && draft.trim() !== "") ? (
          <button
            type="button"
            className="round filled"
            aria-label="Send"
            disabled={draft.trim() === "" && attachments.length === 0}
            onClick={send}
          >
            <ArrowUp />
          </button>
        ) : (
          <button type="button" className="button stop" title={shortcut(".")} onClick={stop}>
            <Square /> Stop
          </button>
        )}
      </div>
    </div>
  );
}
