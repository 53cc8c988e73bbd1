import { Pencil } from "lucide-react";
import { useCallback, useState } from "react";
import { count, reveal } from "../app/format";
import { IconButton } from "../app/IconButton";
import { Notice, sentence } from "../app/Notice";
import { attempt } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Skill } from "../gateway/protocol.gen";
import { Revisions } from "../revisions/Revisions";
import { TextEditor } from "../revisions/TextEditor";
import { Row, Section } from "../settings/rows";
import { AddSkill } from "./AddSkill";
import { skills } from "./api";
import { Drafts } from "./Drafts";

/** With more than this many, there is a search. */
const few = 8;

export function SkillsTab() {
  const [query, setQuery] = useState("");
  const { value: found, problem } = useFetched(
    useCallback(() => skills.list(query.trim()), [query]),
    "learnt",
  );
  return (
    <>
      <Drafts />
      <Section
        title="Your skills"
        note="The model reads one when it fits. To call for one, start a message with a slash and its name."
      >
        {(query || (found?.length ?? 0) > few) && (
          <div className="setting">
            <input
              type="search"
              aria-label="Search the skills"
              placeholder="Search"
              value={query}
              onChange={(event) => setQuery(event.target.value)}
            />
          </div>
        )}
        {found?.map((skill) => (
          <SkillRow key={skill.path} skill={skill} />
        ))}
        {!found?.length && <p className="setting muted">{problem ?? (found ? "No skill was found." : "Loading…")}</p>}
      </Section>
      <AddSkill />
    </>
  );
}

function SkillRow({ skill }: { skill: Skill }) {
  const { name, description, enabled, problem, uses, succeeded, failed } = skill;
  const [open, setOpen] = useState(false);
  const record = succeeded + failed > 0 ? `, and ${succeeded} of the last ${succeeded + failed} went well` : "";
  const about = `${reveal(description)}${uses > 0 ? ` · ${count(uses, "use")}${record}` : ""}`;
  return (
    <div>
      <Row label={`/${name}`} note={problem ? <span className="warning">{sentence(problem)}</span> : about}>
        <IconButton icon={Pencil} label={`Edit ${name}`} pressed={open} onClick={() => setOpen(!open)} />
        <input
          type="checkbox"
          role="switch"
          className="switch"
          aria-label={name}
          aria-checked={enabled}
          checked={enabled}
          onChange={() => attempt(() => skills.change(name, { enabled: !enabled }))}
        />
      </Row>
      {skill.unhelpful && (
        <Row label={<span className="warning">Most tasks that used it went badly. Retire it?</span>}>
          <button
            type="button"
            className="button small"
            onClick={() => attempt(() => skills.change(name, { keep: true }))}
          >
            Keep it
          </button>
          <button
            type="button"
            className="button small"
            onClick={() => attempt(() => skills.change(name, { enabled: false }))}
          >
            Switch it off
          </button>
        </Row>
      )}
      {open && <SkillEditor name={name} />}
    </div>
  );
}

function SkillEditor({ name }: { name: string }) {
  const { value, problem } = useFetched(
    useCallback(() => Promise.all([skills.text(name), skills.revisions(name)]), [name]),
    "learnt",
  );
  const remove = (
    <button
      type="button"
      className="button small"
      title="It becomes a draft, which you can accept again"
      onClick={() => attempt(() => skills.remove(name))}
    >
      Remove
    </button>
  );
  if (!value)
    return (
      <div className="opened">
        {problem ? <Notice tone="error">{problem}</Notice> : "Loading…"} {problem && remove}
      </div>
    );
  return (
    <>
      <TextEditor label={`SKILL.md of ${name}`} saved={value[0].text} save={(edit) => skills.save(name, edit)}>
        {remove}
      </TextEditor>
      {value[1].length > 1 && <Revisions revisions={value[1]} revert={skills.revert} />}
    </>
  );
}
