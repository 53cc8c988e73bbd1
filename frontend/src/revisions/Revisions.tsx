import { useState } from "react";
import { baseName, when } from "../app/format";
import { attempt } from "../app/session";
import { Diff } from "../chat/Diff";
import type { Revision } from "../gateway/protocol.gen";

export const sources: Record<string, string> = {
  user: "by you",
  hand: "in an editor",
  agent: "by the model",
  learning: "learnt from a chat",
};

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

export function Revisions({ history, revert }: { history: Revision[]; revert: (id: number) => Promise<unknown> }) {
  const [few, more] = useFew(history);
  return (
    <>
      {few.map(({ id, subject, source, time, diff }) => (
        <details key={id} className="revision">
          <summary>
            {baseName(subject)}, {sources[source] ?? source} <span className="muted">{when(time)}</span>
          </summary>
          <Diff diff={diff} />
          <button type="button" className="button small" onClick={() => attempt(() => revert(id))}>
            Take this back
          </button>
        </details>
      ))}
      {more}
      {history.length === 0 && <p className="setting muted">Nothing has changed yet.</p>}
    </>
  );
}
