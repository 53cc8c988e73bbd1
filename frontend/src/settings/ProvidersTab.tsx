import { Plus } from "lucide-react";
import { useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { whereItRuns } from "../app/format";
import { Notice } from "../app/Notice";
import { attempt, changed, chooseModel, gateway, refresh, set } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Profile } from "../gateway/protocol.gen";
import { ProfileForm } from "../providers/ProfileForm";
import { Row, Section } from "./rows";

const fetchProviders = () => gateway.providers();

async function reload(): Promise<void> {
  changed("settings");
  await refresh();
}

export function ProvidersTab() {
  const { value: saved, problem } = useFetched(fetchProviders, "settings");
  /** A profile's name, or "" for a new one. */
  const [editing, setEditing] = useState<string>();
  if (!saved) return problem ? <Notice tone="error">{problem}</Notice> : null;
  const close = (profile?: Profile) => {
    setEditing(undefined);
    if (profile?.inUse) set({ welcoming: false });
    if (profile) void attempt(reload);
  };
  return (
    <Section note="A provider runs the model for you: Ollama or LM Studio on this computer, a server of your own, or a hosted service. Keys are kept in the system’s keyring, if there is one.">
      {saved.profiles?.map((profile) =>
        editing === profile.name ? (
          <ProfileForm key={profile.name} presets={saved.presets} profile={profile} close={close} />
        ) : (
          <ProfileRow key={profile.name} profile={profile} edit={() => setEditing(profile.name)} />
        ),
      )}
      {editing === "" ? (
        <ProfileForm presets={saved.presets} close={close} />
      ) : (
        <button type="button" className="setting add" onClick={() => setEditing("")}>
          <Plus /> Add a provider
        </button>
      )}
    </Section>
  );
}

function ProfileRow({ profile: { name, model, remoteHost, inUse }, edit }: { profile: Profile; edit: () => void }) {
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
        run={() => attempt(() => gateway.removeProfile(name).then(reload))}
      />
      <button type="button" className="button small" onClick={edit}>
        Edit
      </button>
      {!inUse && (
        <button type="button" className="button small" onClick={() => chooseModel({ profile: name })}>
          Use
        </button>
      )}
    </Row>
  );
}
