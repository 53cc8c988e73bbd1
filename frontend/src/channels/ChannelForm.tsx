import { useAgents } from "../agents/api";
import { useFetched } from "../app/useFetched";
import { Form } from "../forms/Form";
import { Choice, Field, named, useFields } from "../forms/fields";
import type { Channel } from "../gateway/protocol.gen";
import { channels } from "./api";

/** Adds a channel, or changes the one that it is given. */
export function ChannelForm({ saved, close }: { saved?: Channel; close: () => void }) {
  const { value: services = [], problem: unlisted } = useFetched(channels.services);
  const agents = useAgents().value?.map(({ name }) => name) ?? [];
  const { service: id = "", name = "", server = "", agent = "" } = saved?.settings ?? {};
  const [{ token, ...typed }, bind] = useFields({ service: id, name, server, agent, token: "" });
  const service = services.find((each) => each.id === typed.service) ?? services[0];
  if (!service) return <p className="setting muted">{unlisted ?? "Loading…"}</p>;

  const request = { token, settings: { ...saved?.settings, ...typed, service: service.id } };
  return (
    <Form
      label={saved ? "Change the channel" : "New channel"}
      action={saved ? "Save" : "Add the channel"}
      waiting="Checking…"
      submit={() => (saved ? channels.replace(saved.id, request) : channels.add(request)).then(close)}
      cancel={close}
    >
      <div className="fields">
        {!saved && (
          <Choice
            label="Service"
            {...bind("service")}
            value={service.id}
            options={Object.fromEntries(services.map((each) => [each.id, each.name]))}
          />
        )}
        <Field label="Name" {...bind("name")} placeholder={service.name} />
        <Choice label="Agent" {...bind("agent")} options={named("The usual one", [...agents, typed.agent])} />
      </div>
      {!saved && (
        <ol className="channel-steps">
          {service.steps?.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ol>
      )}
      <div className="fields">
        <Field
          label="Bot token"
          {...bind("token")}
          type="password"
          autoComplete="off"
          required={!saved}
          placeholder={saved ? "Saved. Paste another to replace it" : "Paste it here"}
        />
      </div>
      <details open={Boolean(server) || undefined}>
        <summary>Use another server</summary>
        <div className="fields">
          <Field label="Server address" {...bind("server")} placeholder={service.server} spellCheck={false} />
        </div>
      </details>
    </Form>
  );
}
