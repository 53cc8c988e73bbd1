import type { FormEvent, ReactNode } from "react";
import { Notice } from "../app/Notice";
import { useRequest } from "../app/useRequest";

interface Props {
  label: string;
  className?: string;
  /** The words on its button, and those while it waits. */
  action?: string;
  waiting?: string;
  /** Goes before the buttons. */
  aside?: ReactNode;
  submit: () => Promise<unknown>;
  cancel: () => void;
  children: ReactNode;
}

/** Stays open, with what was typed, if that is refused. */
export function Form({
  label,
  className = "",
  action = "Save",
  waiting = action,
  aside,
  submit,
  cancel,
  children,
}: Props) {
  const [{ busy, problem }, run] = useRequest();
  const send = (event: FormEvent) => {
    event.preventDefault();
    void run(submit);
  };
  return (
    <form className={`form ${className}`} aria-label={label} onSubmit={send}>
      {children}
      {problem && <Notice tone="error">{problem}</Notice>}
      <div className="actions">
        {aside}
        <button type="button" className="button small" onClick={() => cancel()}>
          Cancel
        </button>
        <button type="submit" className="button small primary" disabled={busy}>
          {busy ? waiting : action}
        </button>
      </div>
    </form>
  );
}
