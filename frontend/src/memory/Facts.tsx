import { Pencil } from "lucide-react";
import { use, useCallback, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { reveal, when } from "../app/format";
import { IconButton } from "../app/IconButton";
import { attempt } from "../app/session";
import { useFetched } from "../app/useFetched";
import { useFew } from "../app/useFew";
import type { Fact, FactEdit } from "../gateway/protocol.gen";
import { sources } from "../revisions/Revisions";
import { TextEditor } from "../revisions/TextEditor";
import { Row, Section } from "../settings/rows";
import { ShownMemory } from "./api";

const sentenceOf = ({ entity, predicate, object }: Fact) =>
  predicate === "noted" ? object : `${entity} ${predicate} ${object}`;

const origin = ({ source, chatTitle, time }: Fact) =>
  `${chatTitle ? `From “${chatTitle}”` : `Added ${sources[source]}`} · ${when(time)}`;

export function Suggestions({ facts }: { facts: Fact[] }) {
  const memory = use(ShownMemory);
  if (facts.length === 0) return null;
  return (
    <Section
      title="Waiting for you"
      note="These may come from a file or a page, so no chat is told them unless you accept."
    >
      {facts.map((fact) => (
        <Row
          key={fact.id}
          label={reveal(sentenceOf(fact))}
          note={`${fact.replaces ? `In place of “${fact.replaces}” · ` : ""}${origin(fact)}`}
        >
          <button type="button" className="button small" onClick={() => attempt(() => memory.forget(fact.id))}>
            Forget
          </button>
          <button type="button" className="button small" onClick={() => attempt(() => memory.accept(fact.id))}>
            Accept
          </button>
        </Row>
      ))}
    </Section>
  );
}

interface EntryProps {
  text: string;
  note: string;
  save: (text: string) => Promise<unknown>;
  remove: () => Promise<unknown>;
}

/** A sentence that can be reworded or deleted. */
function Entry({ text, note, save, remove }: EntryProps) {
  const [editing, setEditing] = useState(false);
  return (
    <div>
      <Row label={reveal(text)} note={note}>
        <IconButton icon={Pencil} label={`Edit: ${text}`} pressed={editing} onClick={() => setEditing(!editing)} />
        <ConfirmButton label="Forget" confirm="Forget for good" run={() => attempt(remove)} />
      </Row>
      {editing && (
        <TextEditor label="New wording" saved={text} save={(edit) => save(edit.text).then(() => setEditing(false))} />
      )}
    </div>
  );
}

/** A rewording that keeps the start changes the value alone. */
function corrected({ entity, predicate }: Fact, text: string): FactEdit {
  const start = `${entity} ${predicate} `;
  return predicate !== "noted" && text.startsWith(start)
    ? { entity, predicate, object: text.slice(start.length) }
    : { entity, predicate: "noted", object: text };
}

export function Facts() {
  const memory = use(ShownMemory);
  const [query, setQuery] = useState("");
  const { value: facts = [], problem } = useFetched(
    useCallback(() => memory.facts(query.trim()), [memory, query]),
    "learnt",
  );
  const [few, more] = useFew(facts);
  return (
    <Section title="Facts" note="A chat is told the few that bear on your message.">
      {(query || facts.length > 0) && (
        <div className="setting">
          <input
            type="search"
            aria-label="Search the facts"
            placeholder="Search"
            value={query}
            onChange={(event) => setQuery(event.target.value)}
          />
        </div>
      )}
      {few.map((fact) => (
        <Entry
          key={fact.id}
          text={sentenceOf(fact)}
          note={origin(fact)}
          save={(text) => memory.correct(fact.id, corrected(fact, text))}
          remove={() => memory.forget(fact.id)}
        />
      ))}
      {more}
      {facts.length === 0 && (
        <p className="setting muted">{problem ?? (query ? "No fact has those words." : "None yet.")}</p>
      )}
    </Section>
  );
}

export function Summaries() {
  const memory = use(ShownMemory);
  const { value: summaries = [], problem } = useFetched(memory.summaries, "learnt");
  const [few, more] = useFew(summaries);
  return (
    <Section title="Summaries of chats" note="The model sees one when it searches your earlier chats.">
      {few.map(({ chat, title, text, time }) => (
        <Entry
          key={chat}
          text={text}
          note={`“${title}” · ${when(time)}`}
          save={(reworded) => memory.summarise(chat, { base: text, text: reworded })}
          remove={() => memory.summarise(chat, { base: text, text: "" })}
        />
      ))}
      {more}
      {summaries.length === 0 && <p className="setting muted">{problem ?? "None yet."}</p>}
    </Section>
  );
}
