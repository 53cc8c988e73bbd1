import { type ChangeEvent, type FormEvent, useState } from "react";
import { useAgents } from "../agents/api";
import { Notice } from "../app/Notice";
import { reasonOf } from "../app/session";
import type { Key } from "../gateway/protocol.gen";
import { keys } from "./api";

export function KeyForm({ close }: { close: (made?: Key) => void }) {
  const [draft, setDraft] = useState({ name: "", agent: "", workspace: "", approvals: "user", perMinute: "600" });
  const [problem, setProblem] = useState("");
  const agents = ["osagent", ...(useAgents().value ?? []).map(({ name }) => name)];
  const approves = draft.approvals === "key";
  const field = (key: keyof typeof draft) => ({
    value: draft[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setDraft({ ...draft, [key]: target.value }),
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const { name, agent, workspace, perMinute } = draft;
    keys
      .add({ name, agent, workspace: workspace.trim(), approves, perMinute: Number(perMinute) })
      .then(close, (error) => setProblem(reasonOf(error)));
  };
  return (
    <form className="form" aria-label="New key" onSubmit={submit}>
      <div className="fields">
        <label>
          Name
          <input required placeholder="What will use it" {...field("name")} />
        </label>
        <label>
          Works in
          <input placeholder="A scratch folder for each chat" spellCheck={false} {...field("workspace")} />
        </label>
      </div>
      <div className="fields">
        <label>
          Agent
          <select {...field("agent")}>
            <option value="">Any</option>
            {agents.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label>
          Who approves
          <select {...field("approvals")}>
            <option value="user">Only you</option>
            <option value="key">The program too</option>
          </select>
        </label>
        <label>
          Requests a minute
          <input type="number" min={1} max={60000} {...field("perMinute")} />
        </label>
      </div>
      {approves && (
        <Notice tone="quiet">It could then allow anything that you can, a command outside the sandbox included.</Notice>
      )}
      {problem && <Notice tone="error">{problem}</Notice>}
      <div className="actions">
        <button type="submit" className="button small primary">
          Make the key
        </button>
        <button type="button" className="button small" onClick={() => close()}>
          Cancel
        </button>
      </div>
    </form>
  );
}
