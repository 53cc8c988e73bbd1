import { useState } from "react";
import { count } from "../app/format";
import { attempt } from "../app/session";
import { EntryRow } from "../forms/EntryRow";
import { TextEditor } from "../revisions/TextEditor";
import { Section, Switch } from "../settings/rows";
import { skills } from "./api";

const template = "---\nname: my-skill\ndescription: What it does, and when to use it\n---\n1. The first step\n";

const nameIn = (text: string) => /^name:\s*["']?(.*?)["']?\s*$/m.exec(text)?.[1] || "?";

export function AddSkill() {
  const [outcome, setOutcome] = useState("");
  const [working, setWorking] = useState(false);
  const [writing, setWriting] = useState(false);
  const bringIn = async (source: string) => {
    setWorking(true);
    setOutcome("");
    const worked = await attempt(async () => {
      setOutcome(`${count((await skills.import(source)).length, "draft")} to review, at the top of this page.`);
    });
    setWorking(false);
    return worked;
  };
  return (
    <Section title="Add one">
      <EntryRow
        label="What to import"
        placeholder="A folder, a ZIP file or a git URL"
        path="folder"
        action={working ? "Importing…" : "Import"}
        busy={working}
        empties
        submit={bringIn}
      >
        {outcome && <p role="status">{outcome}</p>}
      </EntryRow>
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
