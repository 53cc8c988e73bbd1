import { ChevronRight } from "lucide-react";
import { reveal } from "../app/format";
import { useSession } from "../app/session";
import type { Undo } from "./useUndo";

/** Undoes one step of a run, or everything in the chat from that step on. */
export function Steps({ undo }: { undo: Undo }) {
  const operations = undo.changes.operations ?? [];
  const followed = useSession(
    ({ chat }) => chat.info?.id === operations[0]?.chat && chat.entries.at(-1)?.run !== operations[0]?.run,
  );
  if (operations.length < (followed ? 1 : 2)) return null;
  const disabled = undo.working !== undefined;
  return (
    <details className="steps">
      <summary>
        <ChevronRight className="chevron" /> Step by step
      </summary>
      <ul>
        {operations.map(({ id, label, paths, undone }, i) => (
          <li key={id}>
            <code title={label}>{reveal(label)}</code>
            {undone < paths && (followed || i < operations.length - 1) && (
              <button
                type="button"
                className="link"
                disabled={disabled}
                title="This step and all later ones in the chat"
                onClick={() => undo.restore("undo", { since: id })}
              >
                Undo from here
              </button>
            )}
            <button
              type="button"
              className="link"
              disabled={disabled}
              onClick={() => undo.restore(undone < paths ? "undo" : "redo", { operation: id })}
            >
              {undone < paths ? "Undo step" : "Redo step"}
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
