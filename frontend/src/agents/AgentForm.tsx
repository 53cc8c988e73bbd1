import "../providers/providers.css";
import { type ChangeEvent, type FormEvent, type ReactNode, useState } from "react";
import { Notice } from "../app/Notice";
import { gateway, reasonOf } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Agent, AgentProfile } from "../gateway/protocol.gen";
import { agents } from "./api";

/** Each field as it is typed. */
type Draft = Record<keyof AgentProfile | "name", string>;

const listText = (list?: string[] | null) => (list ? list.join(", ") || "none" : "");

function listOf(text: string): string[] | undefined {
  const names = text.split(/[\s,]+/).filter(Boolean);
  return names.length > 0 ? names.filter((name) => name !== "none") : undefined;
}

const draftOf = (name: string, profile: AgentProfile): Draft => ({
  ...{ name, description: "", persona: "", task: "", provider: "", model: "", policy: "", memory: "shared" },
  ...profile,
  tools: listText(profile.tools),
  skills: listText(profile.skills),
  maxToolCalls: String(profile.maxToolCalls ?? ""),
  contextWindowSize: String(profile.contextWindowSize ?? ""),
});

const profileOf = ({ name: _, ...draft }: Draft): AgentProfile => ({
  ...draft,
  tools: listOf(draft.tools),
  skills: listOf(draft.skills),
  maxToolCalls: Number(draft.maxToolCalls),
  contextWindowSize: Number(draft.contextWindowSize),
});

export function AgentForm({ agent, close, children }: { agent?: Agent; close: () => void; children?: ReactNode }) {
  const [base] = useState(agent?.text ?? "");
  const [draft, setDraft] = useState(draftOf(agent?.name ?? "", agent?.profile ?? {}));
  const [problem, setProblem] = useState("");
  const saved = useFetched(gateway.providers, "settings").value?.providers?.map(({ name }) => name) ?? [];
  const field = (key: keyof Draft) => ({
    value: draft[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) =>
      setDraft({ ...draft, [key]: target.value }),
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    agents.save(draft.name, { base, profile: profileOf(draft) }).then(close, (error) => setProblem(reasonOf(error)));
  };
  return (
    <form className="form" aria-label={agent ? `Agent ${agent.name}` : "New agent"} onSubmit={submit}>
      <div className="fields">
        {!agent && (
          <label>
            Name
            <input {...field("name")} required placeholder="proofreader" />
          </label>
        )}
        <label>
          Good for
          <input {...field("description")} placeholder="Checking my drafts" />
        </label>
      </div>
      <div className="fields">
        <label>
          Persona
          <textarea {...field("persona")} rows={3} dir="auto" placeholder="You are an exacting copy editor." />
        </label>
        <label>
          Task
          <textarea {...field("task")} rows={3} dir="auto" placeholder="List the mistakes, with line numbers." />
        </label>
      </div>
      <div className="fields">
        <label>
          Provider
          <select {...field("provider")}>
            {[...new Set(["", ...saved, draft.provider])].map((name) => (
              <option key={name} value={name}>
                {name || "The usual one"}
              </option>
            ))}
          </select>
        </label>
        <label>
          Model
          <input {...field("model")} placeholder="The usual one" />
        </label>
        <label>
          Memory
          <select {...field("memory")}>
            <option value="shared">Shared</option>
            <option value="own">Its own</option>
            <option value="none">None</option>
          </select>
        </label>
      </div>
      <div className="fields">
        <label>
          Only these tools
          <input {...field("tools")} placeholder="All; or read_file, git_*; or none" />
        </label>
        <label>
          Only these skills
          <input {...field("skills")} placeholder="All; or some names; or none" />
        </label>
      </div>
      <div className="fields">
        <label>
          Policy
          <select {...field("policy")}>
            <option value="">As in the settings</option>
            <option value="auto">Ask about what cannot be undone</option>
            <option value="confirm">Ask before any change</option>
            <option value="readonly">Only read</option>
            <option value="off">No tools</option>
          </select>
        </label>
        <label>
          Most calls in a turn
          <input {...field("maxToolCalls")} type="number" min={1} placeholder="As usual" />
        </label>
        <label>
          Context, in tokens
          <input {...field("contextWindowSize")} type="number" min={1024} placeholder="As usual" />
        </label>
      </div>
      {problem && <Notice tone="error">{problem}</Notice>}
      <div className="actions">
        <p>An agent can never do more than the settings allow.</p>
        {children}
        <button type="button" className="button small" onClick={close}>
          Cancel
        </button>
        <button type="submit" className="button small primary">
          Save
        </button>
      </div>
    </form>
  );
}
