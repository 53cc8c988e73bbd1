import { LoaderCircle } from "lucide-react";
import { useCallback, useState } from "react";
import { count, reveal, when } from "../app/format";
import { sentence } from "../app/Notice";
import { useFetched } from "../app/useFetched";
import { openChat } from "../chat/actions";
import type { AutomationRun } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";
import { automations } from "./api";
import { isTrouble, stateOf } from "./words";

/** The most that a history keeps. */
const kept = 500;

export function History({ id }: { id: string }) {
  const [limit, setLimit] = useState(20);
  const { value: runs, problem } = useFetched(
    useCallback(() => automations.runs(id, limit), [id, limit]),
    "automations",
  );
  return (
    <Section title="History">
      {runs?.map((run) => (
        <Run key={run.id} run={run} />
      ))}
      {(problem || !runs?.length) && (
        <p className="setting muted">{problem ? sentence(problem) : runs ? "It has not run yet." : "Loading…"}</p>
      )}
      {runs?.length === limit && limit < kept && (
        <button type="button" className="setting add" onClick={() => setLimit(Math.min(limit * 5, kept))}>
          Show more
        </button>
      )}
    </Section>
  );
}

function Run({ run }: { run: AutomationRun }) {
  const { due, cause, attempt, retried, changed, note, chat, state } = run;
  const facts = [when(due), reveal(cause), attempt > 1 && `try ${attempt}`, changed && count(changed, "change")];
  return (
    <Row
      label={facts.filter(Boolean).join(" · ")}
      note={
        note && (
          <span className="clipped" dir="auto">
            {reveal(note)} {retried && "It is tried again."}
          </span>
        )
      }
    >
      <RunState run={run} />
      {chat && (
        <button type="button" className="button small" onClick={() => openChat(chat)}>
          {state === "waiting" ? "Answer" : "Open"}
        </button>
      )}
    </Row>
  );
}

export const RunState = ({ run }: { run: AutomationRun }) => (
  <span className={`run-state ${isTrouble(run) ? "warning" : "muted"}`}>
    {run.state === "running" && <LoaderCircle className="spinning" />}
    {stateOf(run)}
  </span>
);
