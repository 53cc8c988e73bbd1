// The parts that every tab is made of. A control shows config.json as it is, and changes it at once.

import { type ReactNode, useId } from "react";
import { changeSettings, useSession } from "../app/session";
import type { Settings } from "../gateway/protocol.gen";

type KeyOf<Value> = {
  [Key in keyof Settings]-?: NonNullable<Settings[Key]> extends Value ? Key : never;
}[keyof Settings];

export const useSetting = <Key extends keyof Settings>(key: Key) => useSession((session) => session.settings?.[key]);

export function Section({ title, note, children }: { title?: string; note?: ReactNode; children: ReactNode }) {
  return (
    <section className="section" aria-label={title}>
      {title && <h2>{title}</h2>}
      {note && <p>{note}</p>}
      <div className="group">{children}</div>
    </section>
  );
}

interface Words {
  label: ReactNode;
  note?: ReactNode;
}

export function Row({ label, note, control, children }: Words & { control?: string; children?: ReactNode }) {
  return (
    <div className="setting">
      <div>
        {control ? <label htmlFor={control}>{label}</label> : <span>{label}</span>}
        {note && <p>{note}</p>}
      </div>
      {children}
    </div>
  );
}

export function SwitchRow({ on, onChange, ...words }: Words & { on?: boolean; onChange: (on: boolean) => void }) {
  const id = useId();
  return (
    <Row {...words} control={id}>
      <input
        id={id}
        type="checkbox"
        role="switch"
        className="switch"
        aria-checked={on ?? false}
        checked={on ?? false}
        disabled={on === undefined}
        onChange={(event) => onChange(event.target.checked)}
      />
    </Row>
  );
}

export function Switch({ setting, ...words }: Words & { setting: KeyOf<boolean> }) {
  return <SwitchRow {...words} on={useSetting(setting)} onChange={(on) => changeSettings({ [setting]: on })} />;
}

interface SelectProps extends Words {
  value?: string;
  options: [value: string, words: string][];
  onChange: (value: string) => void;
}

export function SelectRow({ value, options, onChange, ...words }: SelectProps) {
  const id = useId();
  return (
    <Row {...words} control={id}>
      <select
        id={id}
        value={value ?? ""}
        disabled={value === undefined}
        onChange={(event) => onChange(event.target.value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </Row>
  );
}

interface AmountProps extends Words {
  setting: KeyOf<number>;
  usual: number[];
  word: (amount: number) => string;
  /** The words for leaving it unset, if it may be. */
  unset?: string;
}

/** Offers the usual amounts, and whichever other one config.json has. */
export function Amount({ setting, usual, word, unset, ...words }: AmountProps) {
  const amount = useSetting(setting);
  const readable = useSession((session) => session.settings !== undefined);
  const amounts = [...new Set(typeof amount === "number" ? [...usual, amount] : usual)].sort((a, b) => a - b);
  const options = amounts.map((each): [string, string] => [String(each), word(each)]);
  return (
    <SelectRow
      {...words}
      value={readable ? String(amount ?? "") : undefined}
      options={unset ? [["", unset], ...options] : options}
      onChange={(value) => changeSettings({ [setting]: value === "" ? null : Number(value) })}
    />
  );
}
