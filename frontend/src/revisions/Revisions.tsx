import { baseName, when } from "../app/format";
import { attempt } from "../app/session";
import { useFew } from "../app/useFew";
import { Diff } from "../chat/Diff";
import type { Revision } from "../gateway/protocol.gen";

export const sources: Record<string, string> = {
  user: "by you",
  hand: "in an editor",
  agent: "by the model",
  learning: "learnt from a chat",
};

export function Revisions({ revisions, revert }: { revisions: Revision[]; revert: (id: number) => Promise<unknown> }) {
  const [few, more] = useFew(revisions);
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
      {revisions.length === 0 && <p className="setting muted">Nothing has changed yet.</p>}
    </>
  );
}
