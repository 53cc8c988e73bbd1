import { type ReactNode, useState } from "react";
import { useFetched } from "../app/useFetched";
import { Form } from "../forms/Form";
import { Choice, Field, Lines, named, useFields } from "../forms/fields";
import type { Agent, AgentProfile } from "../gateway/protocol.gen";
import { savedProviders } from "../providers/api";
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

const memories = { shared: "Shared", own: "Its own", none: "None" };
const policies = {
  "": "As in the settings",
  auto: "Ask about what cannot be undone",
  confirm: "Ask before any change",
  readonly: "Only read",
  off: "No tools",
};

export function AgentForm({ agent, close, children }: { agent?: Agent; close: () => void; children?: ReactNode }) {
  const [base] = useState(agent?.text ?? "");
  const [draft, bind] = useFields(draftOf(agent?.name ?? "", agent?.profile ?? {}));
  const providers = useFetched(savedProviders.list, "settings").value?.providers?.map(({ name }) => name) ?? [];
  return (
    <Form
      label={agent ? `Agent ${agent.name}` : "New agent"}
      aside={
        <>
          <p>An agent can never do more than the settings allow.</p>
          {children}
        </>
      }
      submit={() => agents.save(draft.name, { base, profile: profileOf(draft) }).then(close)}
      cancel={close}
    >
      <div className="fields">
        {!agent && <Field label="Name" {...bind("name")} required placeholder="proofreader" />}
        <Field label="Good for" {...bind("description")} placeholder="Checking my drafts" />
      </div>
      <div className="fields">
        <Lines label="Persona" {...bind("persona")} rows={3} placeholder="You are an exacting copy editor." />
        <Lines label="Task" {...bind("task")} rows={3} placeholder="List the mistakes, with line numbers." />
      </div>
      <div className="fields">
        <Choice
          label="Provider"
          {...bind("provider")}
          options={named("The usual one", [...providers, draft.provider])}
        />
        <Field label="Model" {...bind("model")} placeholder="The usual one" />
        <Choice label="Memory" {...bind("memory")} options={memories} />
      </div>
      <div className="fields">
        <Field label="Only these tools" {...bind("tools")} placeholder="All; or read_file, git_*; or none" />
        <Field label="Only these skills" {...bind("skills")} placeholder="All; or some names; or none" />
      </div>
      <div className="fields">
        <Choice label="Policy" {...bind("policy")} options={policies} />
        <Field label="Most calls in a turn" {...bind("maxToolCalls")} type="number" min={1} placeholder="As usual" />
        <Field
          label="Context, in tokens"
          {...bind("contextWindowSize")}
          type="number"
          min={1024}
          placeholder="As usual"
        />
      </div>
    </Form>
  );
}
