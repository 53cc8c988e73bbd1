import "./providers.css";
import { Cloud, Cpu, Plus } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { attempt, chooseModel, gateway, refreshStatus } from "../app/session";
import type { Profile, Providers as Saved } from "../gateway/protocol.gen";
import { ProfileForm } from "./ProfileForm";

/** The saved servers, and the form that adds or edits one. */
export function Providers({ onChosen }: { onChosen: () => void }) {
  const [saved, setSaved] = useState<Saved>();
  const [editing, setEditing] = useState<Profile | "new">();
  const reload = useCallback(() => attempt(async () => setSaved(await gateway.providers())), []);
  useEffect(() => void reload(), [reload]);
  if (!saved) return null;

  const close = async (profile?: Profile) => {
    setEditing(undefined);
    if (!profile) return;
    await Promise.all([reload(), refreshStatus()]);
    if (editing === "new") onChosen();
  };
  const remove = (name: string) =>
    attempt(async () => {
      await gateway.removeProfile(name);
      await Promise.all([reload(), refreshStatus()]);
    });
  const use = async (name: string) => {
    await chooseModel({ profile: name });
    setSaved(await gateway.providers());
  };

  return (
    <section className="providers">
      <ul>
        {saved.profiles?.map((profile) => (
          <li key={profile.name}>
            {editing === profile ? (
              <ProfileForm presets={saved.presets} profile={profile} close={close} />
            ) : (
              <div className="model">
                {profile.remoteHost ? <Cloud /> : <Cpu />}
                <div>
                  <strong>{profile.name}</strong>
                  {profile.inUse && <span className="badge">In use</span>}
                  <p>
                    {profile.model} · {profile.remoteHost ? `sends to ${profile.remoteHost}` : "on this computer"}
                  </p>
                </div>
                <ConfirmButton label="Remove" confirm="Delete it and its key" run={() => remove(profile.name)} />
                <button type="button" className="button small" onClick={() => setEditing(profile)}>
                  Edit
                </button>
                {!profile.inUse && (
                  <button type="button" className="button small" onClick={() => use(profile.name)}>
                    Use
                  </button>
                )}
              </div>
            )}
          </li>
        ))}
      </ul>
      {editing === "new" ? (
        <ProfileForm presets={saved.presets} close={close} />
      ) : (
        <button type="button" className="button" onClick={() => setEditing("new")}>
          <Plus /> Add a provider
        </button>
      )}
    </section>
  );
}
