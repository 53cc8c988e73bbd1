import { use, useMemo, useState } from "react";
import { useAgents } from "../agents/api";
import { count, withTilde } from "../app/format";
import { Notice, sentence } from "../app/Notice";
import { attempt, changeSettings, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Memory, MemoryFile } from "../gateway/protocol.gen";
import { Revisions } from "../revisions/Revisions";
import { TextEditor } from "../revisions/TextEditor";
import { Amount, Row, Section, SelectRow, useSetting } from "../settings/rows";
import { memoryOf, ShownMemory } from "./api";
import { Facts, Suggestions, Summaries } from "./Facts";

export function MemoryTab() {
  const [of, setOf] = useState("");
  const owners = (useAgents().value ?? []).filter(({ profile }) => profile.memory === "own");
  return (
    <ShownMemory value={useMemo(() => memoryOf(of), [of])}>
      {owners.length > 0 && (
        <Section>
          <SelectRow
            label="Whose memory"
            value={of}
            options={[["", "Shared"], ...owners.map(({ name }): [string, string] => [name, name])]}
            onChange={setOf}
          />
        </Section>
      )}
      <Contents key={of} />
    </ShownMemory>
  );
}

function Contents() {
  const memory = use(ShownMemory);
  const { value: known, problem } = useFetched(memory.overview, "learnt");
  const { value: history = [] } = useFetched(memory.revisions, "learnt");
  if (!known) return problem ? <Notice tone="error">{problem}</Notice> : <p className="muted">Loading…</p>;
  return (
    <>
      <Suggestions facts={known.suggestions ?? []} />
      {known.files?.map((file) => (
        <FileEditor key={file.name} file={file} />
      ))}
      <Facts />
      <Summaries />
      <Learning known={known} />
      <Section title="Revisions">
        <Revisions revisions={history} revert={memory.revert} />
      </Section>
    </>
  );
}

function FileEditor({ file }: { file: MemoryFile }) {
  const memory = use(ShownMemory);
  const home = useSession((session) => session.status?.home);
  const [title, example] =
    file.name === "user"
      ? ["About you", "I prefer short answers, and metric units."]
      : ["Notes", "Invoices go in Documents/Tax."];
  return (
    <Section title={title} note={`Every new chat is told this. It is ${withTilde(file.path, home)}.`}>
      {file.problem ? (
        <Notice tone="error">{file.problem}</Notice>
      ) : (
        <TextEditor
          label={title}
          saved={file.text}
          placeholder={`Nothing yet. For example: ${example}`}
          save={(edit) => memory.save(file.name, edit)}
          note={(text) => {
            const length = [...text].length;
            const use = `${length.toLocaleString("en")} of ${count(file.cap, "character")}`;
            return length > file.cap ? `${use}. It is kept whole, but the model can add no more.` : use;
          }}
        />
      )}
    </Section>
  );
}

function Learning({ known }: { known: Memory }) {
  const memory = use(ShownMemory);
  const [outcome, setOutcome] = useState("");
  const [working, setWorking] = useState(false);
  const learn = async () => {
    setWorking(true);
    await attempt(async () => {
      const { chats, facts, drafts } = await memory.learn();
      setOutcome(`Learnt from ${count(chats, "chat")}: ${count(facts, "new fact")}, ${count(drafts, "skill draft")}.`);
    });
    setWorking(false);
  };
  const characters = (amount: number) => count(amount, "character");
  return (
    <Section title="Learning">
      <SelectRow
        label="Learn from chats"
        note="Once all is quiet, the model sums up each chat and notes what you said that will last."
        value={useSetting("memory.learn")}
        options={[
          ["local", "With a local model"],
          ["always", "With any model"],
          ["off", "Never"],
        ]}
        onChange={(chosen) => changeSettings({ "memory.learn": chosen })}
      />
      <Row
        label={`${count(known.unlearnt, "chat")} to learn from`}
        note={outcome || (known.notLearning && sentence(known.notLearning))}
      >
        <button type="button" className="button small" disabled={working || known.unlearnt === 0} onClick={learn}>
          {working ? "Learning…" : "Learn now"}
        </button>
      </Row>
      <Amount
        setting="memory.userCap"
        label="Room for what is about you"
        usual={[700, 1375, 3000, 6000]}
        word={characters}
      />
      <Amount
        setting="memory.notesCap"
        label="Room for notes"
        note="More room makes each chat slower to start. What does not fit becomes a fact."
        usual={[1000, 2200, 5000, 10000]}
        word={characters}
      />
    </Section>
  );
}
