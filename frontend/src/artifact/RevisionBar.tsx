import { useCallback } from "react";
import { reveal, when } from "../app/format";
import { attempt, changed } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Artifact } from "../gateway/protocol.gen";
import { artifacts } from "./api";

interface Props {
  chat: string;
  shown: Artifact;
  show(revision: Artifact): void;
}

/** Chooses which of a file's revisions a card shows, and brings that one back. */
export function RevisionBar({ chat, shown, show }: Props) {
  const {
    value: history,
    problem,
    reload,
  } = useFetched(
    useCallback(() => artifacts.history(chat, shown.id), [chat, shown.id]),
    "files",
  );
  const revisions = history?.revisions.toReversed() ?? [{ artifact: shown, time: "" }];
  const restore = () =>
    attempt(async () => {
      show(await artifacts.restore(chat, shown.id));
      changed("files");
    });
  let state = "";
  if (history?.missing) state = "The file is gone.";
  else if (history && !history.current) state = "The file was edited elsewhere.";
  else if (history && history.current !== shown.revision) state = `The file is revision ${history.current}.`;

  return (
    <footer className="artifact-revisions">
      <select
        aria-label="Revision"
        value={shown.id}
        onFocus={reload}
        onChange={({ target }) => show(revisions[target.selectedIndex]?.artifact ?? shown)}
      >
        {revisions.map(({ artifact, time }) => (
          <option key={artifact.id} value={artifact.id}>
            {`Revision ${artifact.revision} · ${reveal(artifact.change ?? "")}${time && ` · ${when(time)}`}`}
          </option>
        ))}
      </select>
      <span className="muted">{problem ?? state}</span>
      {state && (
        <button type="button" className="button small" onClick={restore}>
          Restore this one
        </button>
      )}
    </footer>
  );
}
