import "./channels.css";
import { Plus } from "lucide-react";
import { useState } from "react";
import { Notice } from "../app/Notice";
import { useFetched } from "../app/useFetched";
import { Section } from "../settings/rows";
import { channels } from "./api";
import { ChannelForm } from "./ChannelForm";
import { ChannelSection } from "./ChannelSection";

export function ChannelsTab() {
  const { value: all, problem, reload } = useFetched(channels.list, "channels");
  const [adding, setAdding] = useState(false);
  return (
    <>
      {problem && (
        <Notice tone="error" action={{ label: "Try again", run: reload }}>
          {problem}
        </Notice>
      )}
      <Section note="Give OSagent tasks from a messaging app, through a bot of your own. Only the accounts that you pair are answered. What you and OSagent write there passes through that service’s servers.">
        {!all?.length && !adding && !problem && <p className="setting muted">{all ? "None yet." : "Loading…"}</p>}
        {adding ? (
          <ChannelForm close={() => setAdding(false)} />
        ) : (
          <button type="button" className="setting add" onClick={() => setAdding(true)}>
            <Plus /> Add a channel
          </button>
        )}
      </Section>
      {all?.map((channel) => (
        <ChannelSection key={channel.id} channel={channel} />
      ))}
    </>
  );
}
