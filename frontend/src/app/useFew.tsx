import { useState } from "react";

const shownAtFirst = 5;

/** The first few of a long list, and a button for the rest. */
export function useFew<Item>(items: Item[]) {
  const [all, setAll] = useState(false);
  const few = all ? items : items.slice(0, shownAtFirst);
  const more = few.length < items.length && (
    <button type="button" className="setting add" onClick={() => setAll(true)}>
      Show {items.length - few.length} more
    </button>
  );
  return [few, more] as const;
}
