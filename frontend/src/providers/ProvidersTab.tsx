import { Plus } from "lucide-react";
import { useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { whereItRuns } from "../app/format";
import { Notice } from "../app/Notice";
import { attempt, changed, chooseModel, refresh, set } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Provider } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";
import { savedProviders } from "./api";
import { ProviderForm } from "./ProviderForm";

async function reload(): Promise<void> {
  changed("settings");
  await refresh();
}

export function ProvidersTab() {
  const { value: saved, problem } = useFetched(savedProviders.list, "settings");
  /** A provider's name, or "" for a new one. */
  const [editing, setEditing] = useState<string>();
  if (!saved) return problem ? <Notice tone="error">{problem}</Notice> : null;
  const close = (provider?: Provider) => {
    setEditing(undefined);
    if (provider?.inUse) set({ welcoming: false });
    if (provider) void attempt(reload);
  };
  return (
    <Section note="A provider runs the model for you: Ollama or LM Studio on this computer, a server of your own, or a hosted service. Keys are kept in the system’s keyring, if there is one.">
      {saved.providers?.map((provider) =>
        editing === provider.name ? (
          <ProviderForm key={provider.name} presets={saved.presets} provider={provider} close={close} />
        ) : (
          <ProviderRow key={provider.name} provider={provider} edit={() => setEditing(provider.name)} />
        ),
      )}
      {editing === "" ? (
        <ProviderForm presets={saved.presets} close={close} />
      ) : (
        <button type="button" className="setting add" onClick={() => setEditing("")}>
          <Plus /> Add a provider
        </button>
      )}
    </Section>
  );
}

function ProviderRow({ provider: { name, model, remoteHost, inUse }, edit }: { provider: Provider; edit: () => void }) {
  return (
    <Row
      label={
        <>
          <bdi>{name}</bdi> {inUse && <span className="badge">In use</span>}
        </>
      }
      note={`${model} · ${whereItRuns(remoteHost)}`}
    >
      <ConfirmButton
        label="Remove"
        confirm="Delete it and its key"
        run={() => attempt(() => savedProviders.remove(name).then(reload))}
      />
      <button type="button" className="button small" onClick={edit}>
        Edit
      </button>
      {!inUse && (
        <button type="button" className="button small" onClick={() => chooseModel({ provider: name })}>
          Use
        </button>
      )}
    </Row>
  );
}
