import { FolderOpen } from "lucide-react";
import { type InputHTMLAttributes, useId } from "react";
import { withTilde } from "../app/format";
import { IconButton } from "../app/IconButton";
import { useSession } from "../app/session";
import { bridge } from "../host/host";

export interface Binding {
  value: string;
  set: (value: string) => void;
}

type FieldProps = Binding & { label: string } & InputHTMLAttributes<HTMLInputElement>;

export const Field = ({ label, set, ...input }: FieldProps) => (
  <label>
    {label}
    <input {...input} onChange={({ target }) => set(target.value)} />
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

export const Choice = ({
  label,
  value,
  set,
  options,
}: Binding & { label: string; options: Record<string, string> }) => (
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
