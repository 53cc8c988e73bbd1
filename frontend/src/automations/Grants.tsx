import { type FormEvent, useState } from "react";
import { withTilde } from "../app/format";
import { attempt, useSession } from "../app/session";
import type { Automation, Permission } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";
import { automations } from "./api";
import { capitalised } from "./words";

const grantable = {
  folder: { words: "Change a folder", example: "~/Documents/Invoices" },
  host: { words: "Open pages on a host", example: "example.org" },
  network: { words: "Use the network in commands", example: "" },
};

export function Grants({ automation: { id, plan, allows = [] } }: { automation: Automation }) {
  const home = useSession((session) => session.status?.home);
  const [kind, setKind] = useState<keyof typeof grantable>("folder");
  const [subject, setSubject] = useState("");
  const { example } = grantable[kind];
  const held = plan.grants ?? [];
  const save = (grants: Permission[]) => attempt(() => automations.replace(id, { ...plan, grants }));
  const add = async (event: FormEvent) => {
    event.preventDefault();
    if (await save([...held, { kind, subject: example && subject.trim() }])) setSubject("");
  };
  const beyond = plan.webhook
    ? "What you allow for all chats does not hold here."
    : "So does what you allow for all chats.";
  return (
    <Section
      title="What it may do unasked"
      note={`These hold in its runs. ${beyond} For anything more, a run waits in the inbox.`}
    >
      {allows.map((allowed, at) => (
        <Row key={allowed} label={capitalised(withTilde(allowed, home))}>
          <button
            type="button"
            className="button small"
            aria-label={`Revoke: ${allowed}`}
            onClick={() => save(held.toSpliced(at, 1))}
          >
            Revoke
          </button>
        </Row>
      ))}
      <form className="setting" onSubmit={add}>
        <select aria-label="What to allow" value={kind} onChange={({ target }) => setKind(target.value as typeof kind)}>
          {Object.entries(grantable).map(([option, { words }]) => (
            <option key={option} value={option}>
              {words}
            </option>
          ))}
        </select>
        {example ? (
          <input
            aria-label={capitalised(kind)}
            required
            placeholder={example}
            value={subject}
            onChange={({ target }) => setSubject(target.value)}
          />
        ) : (
          <span className="spacer" />
        )}
        <button type="submit" className="button small">
          Allow
        </button>
      </form>
    </Section>
  );
}
