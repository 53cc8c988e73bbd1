import { useAgents } from "../agents/api";
import { Notice } from "../app/Notice";
import { Form } from "../forms/Form";
import { Choice, Field, FolderField, named, useFields } from "../forms/fields";
import type { Key } from "../gateway/protocol.gen";
import { keys } from "./api";

export function KeyForm({ close }: { close: (made?: Key) => void }) {
  const [draft, bind] = useFields({ name: "", agent: "", workspace: "", approvals: "user", perMinute: "600" });
  const agents = ["osagent", ...(useAgents().value ?? []).map(({ name }) => name)];
  const { name, agent, workspace, perMinute } = draft;
  const approves = draft.approvals === "key";
  const add = () =>
    keys.add({ name, agent, workspace: workspace.trim(), approves, perMinute: Number(perMinute) }).then(close);
  return (
    <Form label="New key" action="Add the key" submit={add} cancel={close}>
      <div className="fields">
        <Field label="Name" {...bind("name")} required placeholder="What will use it" />
        <FolderField label="Works in" {...bind("workspace")} placeholder="A scratch folder for each chat" />
      </div>
      <div className="fields">
        <Choice label="Agent" {...bind("agent")} options={named("Any", agents)} />
        <Choice label="Who approves" {...bind("approvals")} options={{ user: "Only you", key: "The program too" }} />
        <Field label="Requests a minute" {...bind("perMinute")} type="number" min={1} max={60000} />
      </div>
      {approves && (
        <Notice tone="quiet">It could then allow anything that you can, a command outside the sandbox included.</Notice>
      )}
    </Form>
  );
}
