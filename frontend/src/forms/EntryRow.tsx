import { type FormEvent, type ReactNode, useState } from "react";
import { attempt } from "../app/session";
import { bridge } from "../host/host";

interface Props {
  label: string;
  placeholder: string;
  /** The words on its button. */
  action: string;
  busy?: boolean;
  /** Set if the text is a path, which loses the quotes that a file manager adds. A window also offers that dialog. */
  path?: keyof typeof dialogs;
  /** Set to empty the field once submit has resolved to true. */
  empties?: boolean;
  submit: (text: string) => unknown;
  children?: ReactNode;
}

const dialogs = {
  folder: async () => bridge?.PickFolder(),
  file: async () => (await bridge?.PickFiles())?.[0],
  model: async () => bridge?.PickModel(),
};

/** A row of a section that takes one line of text, and acts on it. */
export function EntryRow({ label, placeholder, action, busy, path, empties, submit, children }: Props) {
  const [typed, setTyped] = useState("");
  const enter = async (text: string) => {
    if ((await submit(text)) === true && empties) setTyped("");
  };
  const send = (event: FormEvent) => {
    event.preventDefault();
    void enter(path ? typed.trim().replace(/^"(.*)"$/, "$1") : typed.trim());
  };
  const browse = async () => {
    const picked = path && (await dialogs[path]());
    if (!picked) return;
    setTyped(picked);
    await enter(picked);
  };
  return (
    <form className="setting" onSubmit={send}>
      <input
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        autoComplete="off"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {bridge && path && (
        <button type="button" className="button small" disabled={busy} onClick={() => attempt(browse)}>
          Browse…
        </button>
      )}
      <button type="submit" className="button small" disabled={busy || !typed.trim()}>
        {action}
      </button>
      {children}
    </form>
  );
}
