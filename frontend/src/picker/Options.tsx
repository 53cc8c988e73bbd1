import "./picker.css";
import type { LucideIcon } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useState } from "react";

export interface Option {
  id: string;
  title: string;
  detail?: string;
  icon: LucideIcon;
  /** A shortcut, or a word such as "In use". */
  keys?: string;
  run: () => unknown;
}

/** Steers a list from a text field, which keeps the focus. */
export function useOptions(options: Option[]) {
  const listId = useId();
  const [chosen, setChosen] = useState<{ id: string; first?: string }>();
  // The highlight returns to the top when another option leads the list.
  const active =
    chosen?.first === options[0]?.id
      ? Math.max(
          options.findIndex(({ id }) => id === chosen?.id),
          0,
        )
      : 0;
  const setActive = (index: number) =>
    setChosen({ id: options.at(index % options.length)?.id ?? "", first: options[0]?.id });
  return {
    options,
    listId,
    active,
    setActive,
    fieldProps: {
      "aria-controls": listId,
      "aria-activedescendant": options.length > 0 ? `${listId}-${active}` : undefined,
    },
    /** Returns whether the key was the list's. */
    onKeyDown(event: KeyboardEvent): boolean {
      if (options.length === 0 || event.shiftKey) return false;
      if (event.key === "ArrowDown") setActive(active + 1);
      else if (event.key === "ArrowUp") setActive(active - 1);
      else if (event.key === "Enter") void options[active]?.run();
      else return false;
      event.preventDefault();
      return true;
    },
  };
}

type Props = ReturnType<typeof useOptions> & { label: string; empty: string };

export function Options({ options, listId, active, setActive, label, empty }: Props) {
  useEffect(() => {
    document.getElementById(`${listId}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [listId, active]);
  if (options.length === 0) {
    return (
      <p className="options empty" id={listId} role="status">
        {empty}
      </p>
    );
  }
  return (
    <div className="options" id={listId} role="listbox" aria-label={label} tabIndex={0}>
      {options.map(({ id, title, detail, icon: Icon, keys, run }, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the keys go to the text field
        <div
          key={id}
          id={`${listId}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseMove={() => index !== active && setActive(index)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={run}
        >
          <Icon />
          <bdi className="option-title">{title}</bdi> <bdi className="option-detail">{detail}</bdi>
          {keys && <kbd>{keys}</kbd>}
        </div>
      ))}
    </div>
  );
}
