import { Pause, Pencil, Play } from "lucide-react";
import { useCallback, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { reveal, withTilde } from "../app/format";
import { Notice } from "../app/Notice";
import { attempt, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Automation } from "../gateway/protocol.gen";
import { showPage } from "../main/navigation";
import { Row, Section } from "../settings/rows";
import { AutomationForm } from "./AutomationForm";
import { automations } from "./api";
import { Grants } from "./Grants";
import { History } from "./History";
import { WebhookAccess } from "./WebhookAccess";
import { capitalised, kindOf, standing } from "./words";

export function AutomationDetails({ id }: { id: string }) {
  const { value: automation, problem } = useFetched(
    useCallback(() => automations.find(id), [id]),
    "automations",
  );
  const [editing, setEditing] = useState(false);
  if (problem) return <Notice tone="error">{problem}</Notice>;
  if (!automation) return <p className="muted">Loading…</p>;
  const close = () => setEditing(false);
  return (
    <>
      <h1>
        <bdi>{automation.plan.name}</bdi>
      </h1>
      {editing ? (
        <AutomationForm kind={kindOf(automation.plan)} automation={automation} cancel={close} saved={close} />
      ) : (
        <>
          <Summary automation={automation} edit={() => setEditing(true)} />
          {automation.plan.webhook && <WebhookAccess key={automation.id} id={automation.id} />}
          <Grants automation={automation} />
          <History id={automation.id} />
        </>
      )}
    </>
  );
}

function Summary({ automation, edit }: { automation: Automation; edit: () => void }) {
  const { id, plan, trigger, next, paused, problem } = automation;
  const home = useSession((session) => session.status?.home);
  const remove = () => attempt(() => automations.remove(id).then(() => showPage("automations")));
  const place = plan.workspace ? withTilde(plan.workspace, home) : "a scratch folder for each run";
  return (
    <>
      <div className="actions">
        <button type="button" className="button small primary" onClick={() => attempt(() => automations.runNow(id))}>
          <Play /> Run now
        </button>
        <button type="button" className="button small" onClick={() => attempt(() => automations.pause(id, !paused))}>
          {paused ? <Play /> : <Pause />} {paused ? "Resume" : "Pause"}
        </button>
        <button type="button" className="button small" onClick={edit}>
          <Pencil /> Edit
        </button>
        <span className="spacer" />
        <ConfirmButton label="Remove" confirm="Remove it and its history" run={remove} />
      </div>
      {problem && !paused && <Notice tone="error">{withTilde(problem, home)}</Notice>}
      <Section>
        <Row
          label={capitalised(withTilde(trigger, home))}
          note={next ? `Next: ${next.map(({ words }) => words).join("; ")}` : capitalised(standing(automation))}
        />
        <Row
          label={
            <span className="prompt" dir="auto">
              {reveal(plan.prompt)}
            </span>
          }
          note={`Works in ${place}${plan.agent ? `, as the agent ${plan.agent}` : ""}.`}
        />
      </Section>
    </>
  );
}
