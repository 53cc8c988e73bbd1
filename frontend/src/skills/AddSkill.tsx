import { type FormEvent, useState } from "react";
import { count } from "../app/format";
import { attempt } from "../app/session";
import { bridge } from "../host/host";
import { TextEditor } from "../revisions/TextEditor";
import { Section, Switch } from "../settings/rows";
import { skills } from "./api";

const template = "---\nname: my-skill\ndescription: What it does, and when to use it\n---\n1. The first step\n";

const nameIn = (text: string) => /^name:\s*["']?(.*?)["']?\s*$/m.exec(text)?.[1] || "?";

export function AddSkill() {
  const [source, setSource] = useState("");
  const [outcome, setOutcome] = useState("");
  const [working, setWorking] = useState(false);
  const [writing, setWriting] = useState(false);
  const bringIn = async (event: FormEvent) => {
    event.preventDefault();
    setWorking(true);
    setOutcome("");
    await attempt(async () => {
      setOutcome(`${count((await skills.import(source)).length, "draft")} to review, at the top of this page.`);
      setSource("");
    });
    setWorking(false);
  };
  return (
    <Section title="Add one">
      <form className="setting" onSubmit={bringIn}>
        <input
          type="text"
          aria-label="What to import"
          placeholder="A folder, a ZIP file or a git URL"
          value={source}
          onChange={(event) => setSource(event.target.value)}
        />
        {bridge && (
          <button
            type="button"
            className="button small"
            onClick={async () => setSource((await bridge?.PickFolder()) || source)}
          >
            Choose a folder
          </button>
        )}
        <button type="submit" className="button small" disabled={working || source.trim() === ""}>
          {working ? "Importing…" : "Import"}
        </button>
        {outcome && <p role="status">{outcome}</p>}
      </form>
      {writing ? (
        <TextEditor
          label="SKILL.md of the new skill"
          saved={template}
          always="Add"
          save={({ text }) => skills.save(nameIn(text), { base: "", text }).then(() => setWriting(false))}
        />
      ) : (
        <button type="button" className="setting add" onClick={() => setWriting(true)}>
          Write one
        </button>
      )}
      <Switch
        setting="skills.draft"
        label="Draft skills after hard tasks"
        note="This is part of learning from chats, under Memory."
      />
    </Section>
  );
}
