import { Download, MessageSquarePlus, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { reveal, whereItRuns } from "../app/format";
import { IconButton } from "../app/IconButton";
import { sentence } from "../app/Notice";
import { attempt } from "../app/session";
import { useFetched } from "../app/useFetched";
import { newChatIn } from "../chat/actions";
import type { Agent } from "../gateway/protocol.gen";
import { pickFiles, saveText } from "../host/files";
import { Revisions } from "../revisions/Revisions";
import { TextEditor } from "../revisions/TextEditor";
import { Row, Section } from "../settings/rows";
import { AgentForm } from "./AgentForm";
import { agents, useAgents } from "./api";

async function importFiles(): Promise<void> {
  for (const file of await pickFiles()) {
    if (typeof file === "string") await agents.import({ path: file });
    else {
      const text = await file.text();
      await agents.import({ text, name: /^name:/m.test(text) ? undefined : file.name.replace(/\.\w+$/, "") });
    }
  }
}

export function AgentsTab() {
  const { value: all, problem } = useAgents();
  const { value: history = [] } = useFetched(agents.revisions, "agents");
  const [adding, setAdding] = useState(false);
  return (
    <>
      <Section
        title="Your agents"
        note="An agent has its own instructions, model, tools and memory. Choose one for a chat with /agent. The model can hand a task to one, too."
      >
        {all?.map((agent) => (
          <AgentRow key={agent.name} agent={agent} />
        ))}
        {!all?.length && <p className="setting muted">{problem ?? (all ? "None yet." : "Loading…")}</p>}
        {adding ? (
          <AgentForm close={() => setAdding(false)} />
        ) : (
          <button type="button" className="setting add" onClick={() => setAdding(true)}>
            Add an agent
          </button>
        )}
        <button type="button" className="setting add" onClick={() => attempt(importFiles)}>
          Import a YAML file
        </button>
      </Section>
      <Section title="Revisions" note="Taking back a removal brings the agent back.">
        <Revisions revisions={history} revert={agents.revert} />
      </Section>
    </>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  const { name, profile, model, remoteHost, problem } = agent;
  const [editing, setEditing] = useState<"form" | "text">();
  const close = () => setEditing(undefined);
  const about = [profile.description, (profile.provider || profile.model) && `${model}, ${whereItRuns(remoteHost)}`];
  const exportIt = async () =>
    saveText(`${name}.yaml`, (await agents.export(name)).text ?? "", (path) => agents.saveAs(name, path));
  return (
    <div>
      <Row
        label={name}
        note={
          problem ? <span className="warning">{sentence(problem)}</span> : reveal(about.filter(Boolean).join(" · "))
        }
      >
        <IconButton icon={MessageSquarePlus} label={`Chat with ${name}`} onClick={() => newChatIn({ agent: name })} />
        <IconButton
          icon={Pencil}
          label={`Edit ${name}`}
          pressed={editing !== undefined}
          onClick={() => (editing ? close() : setEditing(problem ? "text" : "form"))}
        />
        <IconButton icon={Download} label={`Export ${name}`} onClick={() => attempt(exportIt)} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => attempt(() => agents.remove(name))} />
      </Row>
      {editing === "form" && (
        <AgentForm agent={agent} close={close}>
          <button type="button" className="button small" onClick={() => setEditing("text")}>
            Edit as YAML
          </button>
        </AgentForm>
      )}
      {editing === "text" && (
        <TextEditor label={`YAML of ${name}`} saved={agent.text} save={(edit) => agents.save(name, edit).then(close)} />
      )}
    </div>
  );
}
