import { Pencil } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { reveal } from "../app/format";
import { CopyButton, IconButton } from "../app/IconButton";
import { set, useSession } from "../app/session";
import { RunOf } from "../automations/RunOf";
import { isComposing } from "../commands/keys";
import { Attachments } from "../composer/Attachments";
import type { UserMessage } from "../gateway/protocol.gen";
import { changedFiles, resend } from "./actions";
import { runState } from "./state";

/** A pasted document is cut to this many characters until it is opened. */
const shownAtFirst = 1200;
/** The message that began a chat follows the start of its run. */
const openingSeq = 2;

export function UserBubble({ message, seq, editable }: { message: UserMessage; seq: number; editable: boolean }) {
  const editing = useSession((session) => session.editing?.seq === seq);
  const running = useSession((session) => runState(session.chat) === "running");
  const automation = useSession(({ chat }) => (seq === openingSeq ? chat.info?.automation : undefined));
  const [whole, setWhole] = useState(false);
  if (editing) return <Editor message={message} seq={seq} />;
  const cut = !whole && message.text.length > shownAtFirst * 1.5;
  return (
    <div className="with-actions">
      <div className="hover-actions">
        <CopyButton label="Copy this" text={() => message.text} />
        {editable && !running && (
          <IconButton icon={Pencil} label="Edit and resend" onClick={() => set({ editing: { seq } })} />
        )}
      </div>
      <div className="bubble">
        {automation && <RunOf id={automation} />}
        {message.text && <p dir="auto">{cut ? `${message.text.slice(0, shownAtFirst)}…` : message.text}</p>}
        {cut && (
          <button type="button" className="link" aria-expanded={false} onClick={() => setWhole(true)}>
            Show all
          </button>
        )}
        {message.event && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          <section className="event" aria-label="What its trigger added" tabIndex={0}>
            {reveal(message.event)}
          </section>
        )}
        <Attachments paths={[...new Set(message.attachments)]} />
      </div>
    </div>
  );
}

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function Editor({ message, seq }: { message: UserMessage; seq: number }) {
  const { text = message.text, paths = [...new Set(message.attachments)] } =
    useSession((session) => session.editing) ?? {};
  const setText = (text: string) => set({ editing: { seq, text, paths } });
  const setPaths = (paths: string[]) => set({ editing: { seq, text, paths } });
  const entries = useSession((session) => session.chat.entries);
  const leavesFiles = entries.some((entry) => entry.seq > seq && changedFiles(entry));
  const empty = text.trim() === "" && paths.length === 0;
  const submit = () => empty || resend(seq, text.trim(), paths);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    void submit();
  };
  return (
    <div className="editor">
      <div className="growing" data-text={text}>
        <textarea
          ref={focusAtEnd}
          rows={1}
          dir="auto"
          aria-label="Edited text"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <Attachments paths={paths} onRemove={(path) => setPaths(paths.filter((other) => other !== path))} />
      <div className="actions">
        <p>The chat goes on from here.{leavesFiles && " Files that it has changed stay so, until you undo them."}</p>
        <button type="button" className="button small" onClick={() => set({ editing: undefined })}>
          Cancel
        </button>
        <button type="button" className="button small primary" disabled={empty} onClick={submit}>
          Resend
        </button>
      </div>
    </div>
  );
}
