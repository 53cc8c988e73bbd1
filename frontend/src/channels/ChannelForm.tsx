import { type ChangeEvent, type FormEvent, useState } from "react";
import { useAgents } from "../agents/api";
import { Notice } from "../app/Notice";
import { reasonOf } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Channel } from "../gateway/protocol.gen";
import { channels } from "./api";

/** Adds a channel, or changes the one that it is given. */
export function ChannelForm({ saved, close }: { saved?: Channel; close: () => void }) {
  const { value: services = [], problem: unlisted } = useFetched(channels.services);
  const agents = useAgents().value ?? [];
  const [draft, setDraft] = useState({ service: "", name: "", server: "", agent: "", token: "", ...saved?.settings });
  const [saving, setSaving] = useState(false);
  const [problem, setProblem] = useState("");
  const service = services.find(({ id }) => id === draft.service) ?? services[0];
  if (!service) return <p className="setting muted">{unlisted ?? "Loading…"}</p>;

  const field = (key: "service" | "name" | "server" | "agent" | "token") => ({
    value: draft[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setDraft({ ...draft, [key]: target.value }),
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const { token, name, server, agent } = draft;
    const request = { token, settings: { ...saved?.settings, service: service.id, name, server, agent } };
    setSaving(true);
    setProblem("");
    (saved ? channels.replace(saved.id, request) : channels.add(request))
      .then(close, (error) => setProblem(reasonOf(error)))
      .finally(() => setSaving(false));
  };
  return (
    <form className="form" aria-label={saved ? "Change the channel" : "New channel"} onSubmit={submit}>
      <div className="fields">
        {!saved && (
          <label>
            Service
            <select {...field("service")} value={service.id}>
              {services.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </label>
        )}
        <label>
          Name
          <input placeholder={service.name} {...field("name")} />
        </label>
        <label>
          Agent
          <select {...field("agent")}>
            <option value="">osagent</option>
            {agents.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      </div>
      {!saved && (
        <ol className="channel-steps">
          {service.steps?.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ol>
      )}
      <div className="fields">
        <label>
          Bot token
          <input
            type="password"
            autoComplete="off"
            required={!saved}
            placeholder={saved ? "Saved. Paste another to replace it" : "Paste it here"}
            {...field("token")}
          />
        </label>
      </div>
      <details open={Boolean(saved?.settings.server) || undefined}>
        <summary>Use another server</summary>
        <div className="fields">
          <label>
            Server address
            <input placeholder={service.server} spellCheck={false} {...field("server")} />
          </label>
        </div>
      </details>
      {problem && <Notice tone="error">{problem}</Notice>}
      <div className="actions">
        <button type="submit" className="button small primary" disabled={saving}>
          {saving ? "Checking…" : saved ? "Save" : "Add the channel"}
        </button>
        <button type="button" className="button small" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}
