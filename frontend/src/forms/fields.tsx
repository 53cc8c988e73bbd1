import { FolderOpen } from "lucide-react";
import { type ComponentProps, useId, useState } from "react";
import { withTilde } from "../app/format";
import { IconButton } from "../app/IconButton";
import { useSession } from "../app/session";
import { bridge } from "../host/host";

interface Binding {
  value: string;
  set: (value: string) => void;
}

export type Bind<Draft> = (key: keyof Draft) => Binding;

/** Holds a form's fields as they are typed. Spread what bind returns over a Field, a Lines or a Choice. */
export function useFields<Draft extends Record<keyof Draft, string>>(initial: Draft): [Draft, Bind<Draft>] {
  const [draft, setDraft] = useState(initial);
  return [draft, (key) => ({ value: draft[key], set: (value) => setDraft((now) => ({ ...now, [key]: value })) })];
}

type Labelled = Binding & { label: string };
type FieldProps = Labelled & ComponentProps<"input">;

export const Field = ({ label, set, ...input }: FieldProps) => (
  <label>
    {label}
    <input {...input} onChange={({ target }) => set(target.value)} />
  </label>
);

export const Lines = ({ label, set, ...area }: Labelled & ComponentProps<"textarea">) => (
  <label>
    {label}
    <textarea dir="auto" {...area} onChange={({ target }) => set(target.value)} />
  </label>
);

/** Suggests Downloads and the like, and in a window offers the system's dialog. */
export function FolderField(field: FieldProps) {
  const status = useSession((session) => session.status);
  const list = useId();
  const pick = async () => field.set((await bridge?.PickFolder()) || field.value);
  return (
    <div className="fields folder-field">
      <Field {...field} list={list} />
      <datalist id={list}>
        {status?.folders?.map((folder) => (
          <option key={folder} value={withTilde(folder, status.home)} />
        ))}
      </datalist>
      {bridge && <IconButton icon={FolderOpen} label={`Browse: ${field.label}`} onClick={pick} />}
    </div>
  );
}

/** Options for a Choice among names, where "" has these words. */
export const named = (none: string, names: string[]) =>
  Object.fromEntries(["", ...names].map((name) => [name, name || none]));

export const Choice = ({ label, value, set, options }: Labelled & { options: Record<string, string> }) => (
  <label>
    {label}
    <select value={value} onChange={({ target }) => set(target.value)}>
      {Object.entries(options).map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  </label>
);
