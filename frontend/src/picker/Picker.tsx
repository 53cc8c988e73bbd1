import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../app/IconButton";
import { Problem } from "../app/Problem";
import { set } from "../app/session";
import { isComposing } from "../commands/keys";
import { type Option, Options, useOptions } from "./Options";

interface Props {
  label: string;
  placeholder: string;
  query: string;
  setQuery: (query: string) => void;
  options: Option[];
  empty: string;
  children?: ReactNode;
}

/** Keeps the options that have every word of the query. */
export function matching(query: string, options: Option[]): Option[] {
  const words = query.toLowerCase().split(/\s+/);
  return options.filter(({ title, detail }) =>
    words.every((word) => `${title} ${detail ?? ""}`.toLowerCase().includes(word)),
  );
}

/** A text field above a list to choose from. */
export function Picker({ label, placeholder, query, setQuery, options, empty, children }: Props) {
  const list = useOptions(options);
  return (
    <div className="picker">
      <header>
        <input
          role="combobox"
          aria-label={label}
          aria-expanded={options.length > 0}
          {...list.fieldProps}
          placeholder={placeholder}
          dir="auto"
          spellCheck={false}
          autoComplete="off"
          // biome-ignore lint/a11y/noAutofocus: it is opened to be typed in
          autoFocus
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={(event) => isComposing(event.nativeEvent) || list.onKeyDown(event)}
        />
        <IconButton icon={X} label="Close" keys="Esc" onClick={() => set({ picker: undefined, problem: "" })} />
      </header>
      <Options {...list} label={`${label}: choices`} empty={empty} />
      <Problem />
      {children && <footer>{children}</footer>}
    </div>
  );
}
