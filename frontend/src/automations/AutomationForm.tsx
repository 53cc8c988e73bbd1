import "../providers/providers.css";
import { type FormEvent, useCallback, useState } from "react";
import { useAgents } from "../agents/api";
import { Notice, sentence } from "../app/Notice";
import { reasonOf } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Automation } from "../gateway/protocol.gen";
import { automations } from "./api";
import { type Draft, draftOf, planOf } from "./draft";
import { type Binding, Choice, Field, FolderField } from "./fields";
import { capitalised, type Kind, kinds } from "./words";

interface Props {
  kind: Kind;
  automation?: Automation;
  cancel: () => void;
  saved: (automation: Automation) => void;
}

type Bind = (key: keyof Draft) => Binding;

export function AutomationForm({ kind, automation, cancel, saved }: Props) {
  const [draft, setDraft] = useState(draftOf(kind, automation?.plan));
  const [problem, setProblem] = useState("");
  const agents = useAgents().value?.map(({ name }) => name) ?? [];
  const bind: Bind = (key) => ({ value: draft[key], set: (value) => setDraft((now) => ({ ...now, [key]: value })) });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const plan = planOf(kind, draft, automation?.plan);
    const saving = automation ? automations.replace(automation.id, plan) : automations.add(plan);
    saving.then(saved, (error) => setProblem(reasonOf(error)));
  };
  const inWatched = kind === "watch" && (!automation || automation.plan.workspace);
  return (
    <form className="group form automation-form" aria-label={kinds[kind].title} onSubmit={submit}>
      <div className="fields">
        <Field label="Name" {...bind("name")} required maxLength={80} dir="auto" />
      </div>
      {kind === "watch" ? <Watching bind={bind} /> : kind !== "webhook" && <Timing bind={bind} />}
      <div className="fields">
        <label>
          What to do
          <textarea
            required
            rows={4}
            dir="auto"
            placeholder={kinds[kind].example}
            value={draft.prompt}
            onChange={({ target }) => bind("prompt").set(target.value)}
          />
        </label>
      </div>
      <div className="fields">
        <FolderField
          label="Works in"
          {...bind("workspace")}
          placeholder={inWatched ? "The watched folder" : "A scratch folder for each run"}
        />
        <Choice
          label="Agent"
          {...bind("agent")}
          options={Object.fromEntries(["", ...agents, draft.agent].map((name) => [name, name || "The usual one"]))}
        />
      </div>
      <details>
        <summary>Limits and policies</summary>
        <Rules kind={kind} bind={bind} />
      </details>
      {problem && <Notice tone="error">{problem}</Notice>}
      <div className="actions">
        <p>It may change the folder that it works in. That can be undone.</p>
        <button type="button" className="button small" onClick={cancel}>
          Cancel
        </button>
        <button type="submit" className="button small primary">
          Save
        </button>
      </div>
    </form>
  );
}

function Timing({ bind }: { bind: Bind }) {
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

function Watching({ bind }: { bind: Bind }) {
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

function Rules({ kind, bind }: { kind: Kind; bind: Bind }) {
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
