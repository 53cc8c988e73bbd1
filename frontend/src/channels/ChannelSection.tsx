import { useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { reveal, when } from "../app/format";
import { sentence } from "../app/Notice";
import { attempt } from "../app/session";
import { openChat } from "../chat/actions";
import type { Channel, ChannelAccount } from "../gateway/protocol.gen";
import { Row, Section, SwitchRow } from "../settings/rows";
import { channels } from "./api";
import { ChannelForm } from "./ChannelForm";
import { Pairing } from "./Pairing";

const states: Record<string, string> = {
  off: "Not connected",
  paused: "Paused",
  connecting: "Connecting…",
  connected: "Connected",
  retrying: "Trying again.",
  failed: "Stopped.",
};

export function ChannelSection({ channel }: { channel: Channel }) {
  const { id, settings, bot, state, problem, accounts = [] } = channel;
  const [editing, setEditing] = useState(false);
  const on = state !== "paused";
  const setting = (key: "readAnywhere" | "memory" | "localApprovals") => ({
    on: settings[key] ?? false,
    onChange: (value: boolean) => attempt(() => channels.replace(id, { settings: { ...settings, [key]: value } })),
  });
  const status = (
    <span role="status" className={problem ? "warning" : undefined}>
      {states[state]} {problem && reveal(sentence(problem))}
    </span>
  );
  return (
    <Section title={settings.name}>
      <Row label={reveal(bot)} note={status}>
        {state === "failed" && (
          <button type="button" className="button small" onClick={() => attempt(() => channels.pause(id, false))}>
            Try again
          </button>
        )}
        <button type="button" className="button small" aria-expanded={editing} onClick={() => setEditing(!editing)}>
          Change
        </button>
        <ConfirmButton label="Remove" confirm="Remove, with its token" run={() => attempt(() => channels.remove(id))} />
        <input
          type="checkbox"
          role="switch"
          className="switch"
          aria-label={`Answer on ${settings.name}`}
          aria-checked={on}
          checked={on}
          onChange={() => attempt(() => channels.pause(id, on))}
        />
      </Row>
      {editing && <ChannelForm saved={channel} close={() => setEditing(false)} />}
      {accounts.map((account) => (
        <AccountRow key={account.id} channel={id} account={account} />
      ))}
      <Pairing key={accounts.length} channel={channel} />
      <SwitchRow
        label="Approve only on this computer"
        note="While this is off, whoever holds a paired account can allow anything that you can."
        {...setting("localApprovals")}
      />
      <SwitchRow
        label="Read files without asking"
        note="Any of your files that OSagent can read could then be sent to the chat."
        {...setting("readAnywhere")}
      />
      <SwitchRow
        label="Use memory"
        note="New chats there know what OSagent remembers, and can add to it."
        {...setting("memory")}
      />
    </Section>
  );
}

function AccountRow({ channel, account }: { channel: string; account: ChannelAccount }) {
  const { id, name, paired, chat, problem } = account;
  return (
    <Row
      label={reveal(name)}
      note={problem ? <span className="warning">{reveal(problem)}</span> : `Account ${id} · paired ${when(paired)}`}
    >
      {chat && (
        <button type="button" className="button small" onClick={() => openChat(chat)}>
          Open its chat
        </button>
      )}
      <ConfirmButton
        label="Unpair"
        confirm="Stop answering it"
        run={() => attempt(() => channels.unpair(channel, id))}
      />
    </Row>
  );
}
