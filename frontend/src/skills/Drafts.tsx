import { useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { reveal, when, withTilde } from "../app/format";
import { Notice } from "../app/Notice";
import { attempt, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { Diff } from "../chat/Diff";
import type { SkillDraft } from "../gateway/protocol.gen";
import { TextEditor } from "../revisions/TextEditor";
import { Row, Section } from "../settings/rows";
import { skills } from "./api";

export function Drafts() {
  const { value: drafts = [] } = useFetched(skills.drafts, "learnt");
  if (drafts.length === 0) return null;
  return (
    <Section title="Drafts" note="No chat sees these until you accept them. Read one first: the model will follow it.">
      {drafts.map((draft) => (
        <DraftRow key={draft.id} draft={draft} />
      ))}
    </Section>
  );
}

function DraftRow({ draft }: { draft: SkillDraft }) {
  const { id, name, description, origin, time, replaces, base = "", diff, files, problem } = draft;
  const home = useSession((session) => session.status?.home);
  const [open, setOpen] = useState(false);
  return (
    <div>
      <Row
        label={replaces ? `Another version of /${name}` : `/${name}`}
        note={[reveal(description), withTilde(origin, home), when(time)].filter(Boolean).join(" · ")}
      >
        <ConfirmButton label="Discard" confirm="Delete for good" run={() => attempt(() => skills.discard(id))} />
        <button
          type="button"
          className="button small"
          aria-label={`Review ${name}`}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          Review
        </button>
      </Row>
      {open && (
        <>
          {(problem || diff || files) && (
            <div className="opened">
              {problem && <Notice tone="error">{problem}</Notice>}
              {diff && <Diff diff={diff} />}
              {files && (
                <p className="warning">
                  It also has {files.map(reveal).join(", ")}, in {withTilde(draft.folder, home)}.
                </p>
              )}
            </div>
          )}
          <TextEditor
            label={`Draft of ${name}`}
            saved={draft.text}
            always="Accept"
            save={({ text }) => skills.accept(id, { base, text })}
          />
        </>
      )}
    </div>
  );
}
