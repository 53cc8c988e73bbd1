import { Trash2 } from "lucide-react";
import { useState } from "react";
import { reveal } from "../app/format";
import { IconButton } from "../app/IconButton";
import { sentence } from "../app/Notice";
import { attempt } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Hook } from "../gateway/protocol.gen";
import { Row, Section, SelectRow, SwitchRow } from "../settings/rows";
import { AddForm, TextRow } from "./AddForm";
import { hooks } from "./api";

const events = new Map([
  ["preToolUse", "Before a call"],
  ["postToolUse", "After a call"],
  ["onSessionStart", "When a session starts"],
  ["onSessionEnd", "When a session ends"],
  ["onTurnStart", "When you send a message"],
  ["onTurnEnd", "When a task ends"],
  ["onPreModel", "Before a request to the model"],
  ["onPostModel", "After the model’s reply"],
  ["onCompaction", "When the context is compacted"],
]);

export function Hooks() {
  const { value: all, problem } = useFetched(hooks.list, "settings");
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Hooks"
      note="Commands that read an event as JSON, outside the sandbox. One for calls can change a call or its result, and blocks it by failing."
    >
      {all?.map((hook) => (
        <HookRow key={`${hook.number} ${hook.command}`} hook={hook} />
      ))}
      {(problem || !all?.length) && <p className="setting muted">{problem ?? (all ? "None yet." : "Loading…")}</p>}
      {adding ? (
        <NewHook close={() => setAdding(false)} />
      ) : (
        <button type="button" className="setting add" onClick={() => setAdding(true)}>
          Add a hook
        </button>
      )}
    </Section>
  );
}

function HookRow({ hook }: { hook: Hook }) {
  const { number, event, command, tools, enabled, blocks, problem, failure } = hook;
  const [removing, setRemoving] = useState(false);
  const trouble = problem ? `Broken: ${problem}` : failure && `Its last run failed: ${failure}`;
  return (
    <Row
      label={reveal(`${events.get(event) ?? event}${tools ? ` to ${tools.join(", ")}` : ""}`)}
      note={
        <>
          {blocks ? "Can block" : "Observes"} · <code>{reveal(command)}</code>
          {trouble && <br />}
          {trouble && <span className="warning">{reveal(sentence(trouble))}</span>}
        </>
      }
    >
      {removing && (
        <button type="button" className="button small" onClick={() => attempt(() => hooks.remove(hook))}>
          Remove for good
        </button>
      )}
      <input
        type="checkbox"
        role="switch"
        className="switch"
        aria-label={`Hook ${number}`}
        aria-checked={enabled}
        checked={enabled}
        onChange={() => attempt(() => hooks.enable(hook, !enabled))}
      />
      <IconButton
        icon={Trash2}
        label={`Remove hook ${number}`}
        pressed={removing}
        onClick={() => setRemoving(!removing)}
      />
    </Row>
  );
}

function NewHook({ close }: { close: () => void }) {
  const [event, setEvent] = useState("preToolUse");
  const [command, setCommand] = useState("");
  const [tools, setTools] = useState("");
  const [observe, setObserve] = useState(false);
  const forCalls = event.endsWith("ToolUse");
  const submit = () =>
    hooks.add({ event, command, ...(forCalls && { observe, tools: tools.split(/[\s,]+/).filter(Boolean) }) });
  return (
    <AddForm label="Add" submit={submit} close={close}>
      <SelectRow label="When" value={event} options={[...events]} onChange={setEvent} />
      <TextRow label="Command" placeholder="python3 ~/guard.py" value={command} onChange={setCommand} />
      {forCalls && (
        <>
          <TextRow label="Only for these tools" placeholder="bash, git_*" optional value={tools} onChange={setTools} />
          <SwitchRow label="Only observe" note="Calls do not wait for it." on={observe} onChange={setObserve} />
        </>
      )}
    </AddForm>
  );
}
