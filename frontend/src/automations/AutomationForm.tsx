import { useCallback } from "react";
import { useAgents } from "../agents/api";
import { sentence } from "../app/Notice";
import { useFetched } from "../app/useFetched";
import { Form } from "../forms/Form";
import { type Bind, Choice, Field, FolderField, Lines, named, useFields } from "../forms/fields";
import type { Automation } from "../gateway/protocol.gen";
import { automations } from "./api";
import { type Draft, draftOf, planOf } from "./draft";
import { capitalised, type Kind, kinds } from "./words";

interface Props {
  kind: Kind;
  automation?: Automation;
  cancel: () => void;
  saved: (automation: Automation) => void;
}

export function AutomationForm({ kind, automation, cancel, saved }: Props) {
  const [draft, bind] = useFields(draftOf(kind, automation?.plan));
  const agents = useAgents().value?.map(({ name }) => name) ?? [];
  const submit = () => {
    const plan = planOf(kind, draft, automation?.plan);
    return (automation ? automations.replace(automation.id, plan) : automations.add(plan)).then(saved);
  };
  const inWatched = kind === "watch" && (!automation || automation.plan.workspace);
  return (
    <Form
      className="group automation-form"
      label={kinds[kind].title}
      aside={<p>It may change the folder that it works in. That can be undone.</p>}
      submit={submit}
      cancel={cancel}
    >
      <div className="fields">
        <Field label="Name" {...bind("name")} required maxLength={80} dir="auto" />
      </div>
      {kind === "watch" ? <Watching bind={bind} /> : kind !== "webhook" && <Timing bind={bind} />}
      <div className="fields">
        <Lines label="What to do" {...bind("prompt")} required rows={4} placeholder={kinds[kind].example} />
      </div>
      <div className="fields">
        <FolderField
          label="Works in"
          {...bind("workspace")}
          placeholder={inWatched ? "The watched folder" : "A scratch folder for each run"}
        />
        <Choice label="Agent" {...bind("agent")} options={named("The usual one", [...agents, draft.agent])} />
      </div>
      <details>
        <summary>Limits and policies</summary>
        <Rules kind={kind} bind={bind} />
      </details>
    </Form>
  );
}

function Timing({ bind }: { bind: Bind<Draft> }) {
  const [when, zone] = [bind("when").value.trim(), bind("zone").value.trim()];
  const { value: preview, problem } = useFetched(
    useCallback(async () => (when ? automations.preview({ when, zone }) : undefined), [when, zone]),
  );
  const next = preview?.next?.map(({ words }) => words).join("; ");
  return (
    <>
      <div className="fields">
        <Field label="When" {...bind("when")} required placeholder="every Friday at 17:00" />
        <Field
          label="Time zone"
          {...bind("zone")}
          list="zones"
          placeholder={preview?.schedule.zone || "This computer’s"}
        />
        <datalist id="zones">
          {Intl.supportedValuesOf("timeZone").map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      <p className={`understood ${problem ? "warning" : "muted"}`} role="status">
        {problem
          ? sentence(problem)
          : preview
            ? `${capitalised(preview.trigger)}. Next: ${next}.`
            : "Plain English or a cron line, such as “weekdays at 8:30”, “every 2 hours” or “tomorrow at 9”."}
      </p>
    </>
  );
}

function Watching({ bind }: { bind: Bind<Draft> }) {
  return (
    <>
      <div className="fields">
        <FolderField label="Folder to watch" {...bind("folder")} required placeholder="~/Downloads" />
        <Choice label="Subfolders" {...bind("subfolders")} options={{ "": "Leave them out", yes: "Watch them too" }} />
      </div>
      <div className="fields">
        <Field label="Only these files" {...bind("patterns")} placeholder="All; or *.pdf, *.{jpg,png}" />
        <Field label="But not these" {...bind("ignore")} placeholder="*.iso" />
      </div>
    </>
  );
}

const missed = { once: "Run once", skip: "Skip them", "catch-up": "Run each, up to 25" };
const overlaps = {
  skip: "Skip the new one",
  queue: "Queue the new one",
  cancel: "Cancel the earlier",
  parallel: "Run both",
};

function Rules({ kind, bind }: { kind: Kind; bind: Bind<Draft> }) {
  return (
    <>
      <div className="fields">
        {(kind === "schedule" || kind === "heartbeat") && (
          <Choice label="If times were missed" {...bind("missed")} options={missed} />
        )}
        {kind !== "watch" && <Choice label="If a run is still at work" {...bind("overlap")} options={overlaps} />}
        <Choice label="Tell me of" {...bind("quiet")} options={{ "": "Every run", yes: "Problems and questions" }} />
      </div>
      <div className="fields">
        <Field label="Retries after a failure" {...bind("retries")} type="number" min={0} max={5} />
        <Field label="Most minutes of a run" {...bind("maxMinutes")} type="number" min={1} max={1440} />
        <Field label="Most tool calls" {...bind("maxToolCalls")} type="number" min={1} placeholder="As usual" />
      </div>
      {kind === "webhook" && (
        <div className="fields">
          <Field label="Most requests a minute" {...bind("perMinute")} type="number" min={1} placeholder="30" />
          <Field label="Largest request, in KB" {...bind("maxKB")} type="number" min={1} placeholder="256" />
        </div>
      )}
    </>
  );
}
