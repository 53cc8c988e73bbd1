import "./revisions.css";
import { type ReactNode, useState } from "react";
import { Notice } from "../app/Notice";
import { reasonOf } from "../app/session";
import type { TextEdit } from "../gateway/protocol.gen";

interface Props {
  label: string;
  /** The text as it is saved. It may change while an edit is under way, which then stays. */
  saved: string;
  save: (edit: TextEdit) => Promise<unknown>;
  placeholder?: string;
  /** Words the text in hand, beside the buttons. */
  note?: (text: string) => ReactNode;
  /** Names a Save button that is there even before an edit. */
  always?: string;
  children?: ReactNode;
}

export function TextEditor({ label, saved, save, placeholder, note, always, children }: Props) {
  const [edit, setEdit] = useState<TextEdit>();
  const [problem, setProblem] = useState("");
  const text = edit?.text ?? saved;
  const edited = text !== saved;
  const overtaken = edited && edit?.base !== saved;
  const end = () => {
    setEdit(undefined);
    setProblem("");
  };
  return (
    <div className="text-editor">
      <textarea
        aria-label={label}
        dir="auto"
        spellCheck={false}
        rows={Math.min(Math.max(text.split("\n").length + 1, 3), 16)}
        placeholder={placeholder}
        value={text}
        onChange={(event) => setEdit({ base: edited && edit ? edit.base : saved, text: event.target.value })}
      />
      {overtaken && (
        <Notice tone="quiet">It has been changed elsewhere since you began. Cancel shows that version.</Notice>
      )}
      {problem && !overtaken && <Notice tone="error">{problem}</Notice>}
      <div className="actions">
        <p>{note?.(text)}</p>
        {children}
        {edited && (
          <button type="button" className="button small" onClick={end}>
            Cancel
          </button>
        )}
        {(edited || always) && (
          <button
            type="button"
            className="button small primary"
            onClick={() => save({ base: saved, text }).then(end, (error) => setProblem(reasonOf(error)))}
          >
            {overtaken ? "Save over that" : (always ?? "Save")}
          </button>
        )}
      </div>
    </div>
  );
}
