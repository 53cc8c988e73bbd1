import { Plus } from "lucide-react";
import { useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { when, withTilde } from "../app/format";
import { CopyButton } from "../app/IconButton";
import { attempt, gateway, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Key } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";
import { keys } from "./api";
import { KeyForm } from "./KeyForm";

export function ApiTab() {
  const { value: all, problem } = useFetched(keys.list, "keys");
  const [adding, setAdding] = useState(false);
  const [made, setMade] = useState<Key>();
  const base = `${gateway.address.url}/v1`;
  const close = (key?: Key) => {
    setAdding(false);
    setMade(key);
  };
  return (
    <>
      <Section note="Programs on this computer can give OSagent tasks. An app that works with OpenAI needs only this address and a key; its models are your agents.">
        <Row label="Base URL" note={<code>{base}</code>}>
          <CopyButton label="Copy the base URL" text={() => base} />
        </Row>
        <Row label="OpenAPI description" note="For starting a task, following it, answering and undoing.">
          <CopyButton label="Copy the OpenAPI description" text={keys.description} />
        </Row>
      </Section>
      <Section
        title="Keys"
        note="A key sees only the chats that it has made, and cannot change any setting. Revoking it stops them."
      >
        {all?.map((key) => (
          <KeyRow key={key.id} listed={key} secret={key.id === made?.id ? made.secret : undefined} />
        ))}
        {(problem || !all?.length) && <p className="setting muted">{problem ?? (all ? "None yet." : "Loading…")}</p>}
        {adding ? (
          <KeyForm close={close} />
        ) : (
          <button type="button" className="setting add" onClick={() => setAdding(true)}>
            <Plus /> Add a key
          </button>
        )}
      </Section>
    </>
  );
}

function KeyRow({ listed, secret }: { listed: Key; secret?: string }) {
  const home = useSession((session) => session.status?.home);
  const { id, name, hint, agent, workspace, approves, perMinute, used } = listed;
  const about = [
    `${hint}…`,
    agent ?? "any agent",
    workspace ? withTilde(workspace, home) : "scratch folders",
    approves ? "can approve" : "cannot approve",
    `${perMinute} a minute`,
    used ? `last used ${when(used)}` : "never used",
  ];
  return (
    <>
      <Row label={name} note={about.join(" · ")}>
        <ConfirmButton label="Revoke" confirm="Revoke for good" run={() => attempt(() => keys.revoke(id))} />
      </Row>
      {secret && (
        <Row label={<code>{secret}</code>} note="Copy it now. It is not shown again.">
          <CopyButton label="Copy the key" text={() => secret} />
        </Row>
      )}
    </>
  );
}
