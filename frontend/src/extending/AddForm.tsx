import { type FormEvent, type ReactNode, useId } from "react";
import { Notice } from "../app/Notice";
import { useRequest } from "../app/useRequest";
import { Row } from "../settings/rows";

interface FormProps {
  label: string;
  submit: () => Promise<unknown>;
  close: () => void;
  children: ReactNode;
}

/** Stays open, with what was typed, if that is refused. */
export function AddForm({ label, submit, close, children }: FormProps) {
  const [{ busy, problem }, run] = useRequest();
  const send = (event: FormEvent) => {
    event.preventDefault();
    void run(() => submit().then(close));
  };
  return (
    <form aria-label={label} onSubmit={send}>
      {children}
      {problem && (
        <div className="setting">
          <div>
            <Notice tone="error">{problem}</Notice>
          </div>
        </div>
      )}
      <div className="setting">
        <button type="submit" className="button small primary" disabled={busy}>
          {busy ? "Working…" : label}
        </button>
        <button type="button" className="button small" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}

interface TextProps {
  label: string;
  note?: string;
  placeholder?: string;
  optional?: boolean;
  value: string;
  onChange: (value: string) => void;
  children?: ReactNode;
}

export function TextRow({ label, note, placeholder, optional, value, onChange, children }: TextProps) {
  const id = useId();
  return (
    <Row label={label} note={note} control={id}>
      <input
        id={id}
        required={!optional}
        spellCheck={false}
        placeholder={placeholder}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      {children}
    </Row>
  );
}
