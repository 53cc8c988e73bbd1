import "./automations.css";
import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import { withTilde } from "../app/format";
import { sentence } from "../app/Notice";
import { attempt, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Automation } from "../gateway/protocol.gen";
import { showPage } from "../main/navigation";
import { Section } from "../settings/rows";
import { AutomationDetails } from "./AutomationDetails";
import { AutomationForm } from "./AutomationForm";
import { automations } from "./api";
import { RunState } from "./History";
import { capitalised, type Kind, kindOf, kinds, standing } from "./words";

/** With more than this, the list gets a filter and is shown in parts. */
const shownAtOnce = 30;

export function AutomationsPage({ name }: { name: string }) {
  const [adding, setAdding] = useState<Kind>();
  if (!name && !adding) return <Overview add={setAdding} />;
  const back = () => (adding ? setAdding(undefined) : showPage("automations"));
  return (
    <>
      <button type="button" className="quiet muted back" onClick={back}>
        <ArrowLeft /> All automations
      </button>
      {adding ? (
        <>
          <h1>New {kinds[adding].title.toLowerCase()}</h1>
          <AutomationForm kind={adding} cancel={back} saved={({ id }) => showPage(`automations/${id}`)} />
        </>
      ) : (
        <AutomationDetails id={name} />
      )}
    </>
  );
}

function Overview({ add }: { add: (kind: Kind) => void }) {
  const { value: all, problem } = useFetched(automations.list, "automations");
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(shownAtOnce);
  const found = all?.filter(({ plan }) => plan.name.toLowerCase().includes(filter.trim().toLowerCase()));
  const none = filter ? "None has that name." : "None yet. Add one below, or ask for one in a chat.";
  return (
    <>
      <h1>Automations</h1>
      <Section note="They work while you are away, for as long as OSagent is running. Each run has a receipt, and can be undone.">
        {all && all.length > shownAtOnce && (
          <div className="setting">
            <input
              aria-label="Filter by name"
              placeholder="Filter by name"
              value={filter}
              onChange={({ target }) => setFilter(target.value)}
            />
          </div>
        )}
        {found?.slice(0, limit).map((automation) => (
          <AutomationRow key={automation.id} automation={automation} />
        ))}
        {(problem || !found?.length) && (
          <p className="setting muted">{problem ? sentence(problem) : all ? none : "Loading…"}</p>
        )}
        {found && found.length > limit && (
          <button type="button" className="setting add" onClick={() => setLimit(limit * 3)}>
            Show more
          </button>
        )}
      </Section>
      <Section title="Add one">
        {Object.entries(kinds).map(([kind, { title, about, icon: Icon }]) => (
          <button key={kind} type="button" className="setting automation" onClick={() => add(kind as Kind)}>
            <Icon />
            <span className="words">
              <span>{title}</span>
              <small>{about}</small>
            </span>
          </button>
        ))}
      </Section>
    </>
  );
}

function AutomationRow({ automation }: { automation: Automation }) {
  const { id, plan, trigger, paused, problem, last } = automation;
  const home = useSession((session) => session.status?.home);
  const Icon = kinds[kindOf(plan)].icon;
  return (
    <div className="setting">
      <button type="button" className="automation" onClick={() => showPage(`automations/${id}`)}>
        <Icon />
        <span className="words">
          <bdi>{plan.name}</bdi>
          <small>{[capitalised(withTilde(trigger, home)), standing(automation)].filter(Boolean).join(" · ")}</small>
          {problem && !paused && <small className="warning">{sentence(withTilde(problem, home))}</small>}
        </span>
      </button>
      {last && <RunState run={last} />}
      <input
        type="checkbox"
        role="switch"
        className="switch"
        aria-label={`${plan.name} is on`}
        aria-checked={!paused}
        checked={!paused}
        onChange={() => attempt(() => automations.pause(id, !paused))}
      />
    </div>
  );
}
