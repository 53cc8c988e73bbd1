import "./composer.css";
import { ArrowUp, LoaderCircle, Paperclip, Square } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, useEffect, useRef, useState } from "react";
import { IconButton } from "../app/IconButton";
import { useSession } from "../app/session";
import { editLastRequest, send, stop } from "../chat/actions";
import { openQuestion, runState } from "../chat/state";
import { runCommand } from "../commands/commands";
import { isComposing, shortcut } from "../commands/keys";
import { bridge, onShown } from "../host/host";
import { Options, useOptions } from "../picker/Options";
import { Attachments } from "./Attachments";
import { attach, attachClipboard, detach, setDraft } from "./draft";
import { useSuggestions } from "./useSuggestions";

/** Text is pasted as text. Files and images are attached, on the desktop by their real paths. */
function onPaste(event: ClipboardEvent): void {
  const { types, files } = event.clipboardData;
  const text = event.clipboardData.getData("text/plain");
  const hasFiles = types.includes("text/uri-list") && !/^https?:/.test(text);
  if (text && !hasFiles && (files.length === 0 || types.includes("text/html"))) return;
  event.preventDefault();
  if (bridge) void attachClipboard();
  else void attach([...files]);
}

function usePlaceholder(): string {
  return useSession(({ chat }) => {
    if (openQuestion(chat)?.kind === "clarify") return "Type your answer";
    if (runState(chat) === "waiting") return "Answer above, or ask for something else";
    if (runState(chat) === "running") return "Add something for its next step";
    return chat.entries.length > 0 ? "Ask a follow-up" : "Ask OSagent to do something";
  });
}

export function Composer() {
  const draft = useSession((session) => session.draft);
  const attachments = useSession((session) => session.attachments);
  const uploading = useSession((session) => session.uploads > 0);
  const state = useSession((session) => runState(session.chat));
  const place = useSession((session) => session.chatId);
  const elsewhere = useSession((session) => session.editing !== undefined || session.picker !== undefined);
  const input = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const suggestions = useSuggestions(draft, caret);
  const options = useOptions(suggestions.options);
  const empty = draft.trim() === "" && attachments.length === 0;

  useEffect(() => onShown(() => input.current?.focus()), []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new chat or attachment is followed by typing
  useEffect(() => {
    if (!elsewhere) input.current?.focus();
  }, [place, attachments.length, elsewhere]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new state may remove the button that had the focus
  useEffect(() => {
    if (document.activeElement === document.body) input.current?.focus();
  }, [state]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === "Enter" && !event.shiftKey && suggestions.stale) return event.preventDefault();
    if (options.onKeyDown(event)) return;
    if (event.key === "Escape" && suggestions.open) suggestions.dismiss();
    else if (event.key === "Enter" && !event.shiftKey) void send();
    else if (event.key === "ArrowUp" && empty && state !== "running") editLastRequest();
    else return;
    event.preventDefault();
  };

  return (
    <div className="composer">
      {suggestions.open && <Options {...options} label="Suggestions" empty={suggestions.empty} />}
      <Attachments paths={attachments} onRemove={detach} />
      <div className="composer-row">
        <div className="growing" data-text={draft.slice(0, 4000)}>
          <textarea
            ref={input}
            rows={1}
            dir="auto"
            aria-label="Message"
            aria-autocomplete="list"
            {...(suggestions.options.length > 0 && options.fieldProps)}
            placeholder={usePlaceholder()}
            value={draft}
            onChange={({ target }) => {
              setDraft(target.value);
              setCaret(target.selectionEnd);
            }}
            onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
            onKeyDown={onKeyDown}
            onPaste={onPaste}
          />
        </div>
        {uploading && <LoaderCircle className="spinning uploading" role="status" aria-label="Attaching" />}
        <IconButton icon={Paperclip} label="Attach files" keys={shortcut("U")} onClick={() => runCommand("attach")} />
        {state !== "idle" && (
          <button
            type="button"
            className="icon-button outlined"
            aria-label="Stop"
            title={`Stop (${shortcut(".")})`}
            onClick={stop}
          >
            <Square />
          </button>
        )}
        {(state === "idle" || !empty) && (
          <button
            type="button"
            className="icon-button filled"
            aria-label="Send"
            disabled={empty || uploading}
            onClick={send}
          >
            <ArrowUp />
          </button>
        )}
      </div>
    </div>
  );
}
