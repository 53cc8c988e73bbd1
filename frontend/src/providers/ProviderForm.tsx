import { type FormEvent, useId, useRef, useState } from "react";
import { Notice } from "../app/Notice";
import { reasonOf } from "../app/session";
import type { Connection, Preset, Provider } from "../gateway/protocol.gen";
import { savedProviders } from "./api";

interface Props {
  presets: Preset[];
  /** The one being edited. A new one is put to use once it is saved. */
  provider?: Provider;
  /** The preset that a new one starts with. */
  preset?: string;
  close: (saved?: Provider) => void;
}

type Draft = Record<"name" | "preset" | "url" | "model" | "api" | "apiKey", string>;
type Outcome = Partial<Connection> & { untested?: boolean };

function blank(preset?: Preset): Draft {
  return { name: "", preset: preset?.id ?? "", url: preset?.url ?? "", model: "", api: preset?.api ?? "", apiKey: "" };
}

const keyPlaces: Record<string, string> = {
  keyring: "Saved in the system’s keyring",
  file: "Saved in a file that only you can read",
  "config.json": "Written in config.json",
};

export function ProviderForm({ presets, provider, preset, close }: Props) {
  const presetNamed = (id?: string) => presets.find((each) => each.id === id);
  const [draft, setDraft] = useState<Draft>(
    provider
      ? {
          ...blank(),
          name: provider.name,
          preset: provider.preset,
          url: provider.url,
          model: provider.model,
          api: provider.api,
        }
      : blank(presetNamed(preset) ?? presets[0]),
  );
  const [forgetKey, setForgetKey] = useState(false);
  const [models, setModels] = useState<string[]>([]);
  const [outcome, setOutcome] = useState<Outcome>();
  const [busy, setBusy] = useState<"test" | "save">();
  const form = useRef<HTMLFormElement>(null);
  const modelList = useId();
  const whole = { ...draft, replaces: provider?.name, forgetKey };

  const change = (next: Draft) => {
    if (next.url !== draft.url) setModels([]);
    setDraft(next);
    setOutcome(undefined);
  };
  const field = (name: keyof Draft) => ({
    name,
    value: draft[name],
    "aria-invalid": outcome?.field === name,
    onChange: (event: FormEvent<HTMLInputElement | HTMLSelectElement>) =>
      change({ ...draft, [name]: event.currentTarget.value }),
    spellCheck: false,
    autoComplete: "off",
  });
  // A list is only a help, so a failure waits for the test to explain it.
  const discover = async () => {
    if (models.length === 0) setModels((await savedProviders.discover(whole).catch(() => undefined))?.models ?? []);
  };
  const run = async (purpose: "test" | "save", skipTest = false) => {
    setBusy(purpose);
    try {
      const result = skipTest ? undefined : await savedProviders.test(whole);
      const tried = result ? { url: result.url, model: result.model, api: result.api } : {};
      if (result) {
        setDraft((now) => (now === draft ? { ...now, ...tried } : now));
        setModels(result.models ?? []);
        setOutcome({ ...result, untested: purpose === "save" && result.model !== "" });
        if (result.field) form.current?.querySelector<HTMLElement>(`[name=${result.field}]`)?.focus();
      }
      if (purpose === "save" && !result?.problem)
        close(await savedProviders.save({ ...whole, ...tried, use: !provider }));
    } catch (error) {
      setOutcome({ problem: reasonOf(error) });
    }
    setBusy(undefined);
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!busy) void run("save");
  };

  const savedKey = provider?.keyIn && !forgetKey && (keyPlaces[provider.keyIn] ?? `From ${provider.keyIn}`);
  const variable = presetNamed(draft.preset)?.keyVariable;
  return (
    <form ref={form} className="form" aria-label={provider ? "Edit provider" : "New provider"} onSubmit={submit}>
      <div className="fields">
        <label>
          Service
          <select
            {...field("preset")}
            onChange={(event) => change({ ...blank(presetNamed(event.currentTarget.value)), name: draft.name })}
          >
            {presets.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </select>
        </label>
        <label>
          Address
          <input {...field("url")} placeholder="http://localhost:8080/v1" />
        </label>
      </div>
      <div className="fields">
        <label>
          API key
          <input
            {...field("apiKey")}
            type="password"
            placeholder={savedKey || (variable ? `Paste it, or set ${variable}` : "If it needs one")}
          />
        </label>
        <label>
          Model
          <input {...field("model")} list={modelList} onFocus={discover} placeholder="Choose or type a name" />
        </label>
        <datalist id={modelList}>
          {models.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      <details open={outcome?.field === "api" || undefined}>
        <summary>More</summary>
        <div className="fields">
          <label>
            Name
            <input {...field("name")} placeholder="After the service" />
          </label>
          <label>
            Protocol
            <select {...field("api")}>
              <option value="chat">Chat Completions</option>
              <option value="responses">Responses</option>
            </select>
          </label>
          {savedKey && Object.hasOwn(keyPlaces, provider.keyIn ?? "") && (
            <button type="button" className="button" onClick={() => setForgetKey(true)}>
              Forget the key
            </button>
          )}
        </div>
      </details>
      {outcome?.problem && (
        <Notice
          tone="error"
          action={outcome.untested ? { label: "Save anyway", run: () => run("save", true) } : undefined}
        >
          {outcome.problem}
        </Notice>
      )}
      {outcome?.findings && (
        <Notice tone="quiet">{[...outcome.findings, ...(outcome.warnings ?? [])].join(" ")}</Notice>
      )}
      <div className="actions">
        <p>It will see your messages, and all that the tools read.</p>
        <button type="button" className="button" onClick={() => close()}>
          Cancel
        </button>
        <button type="button" className="button" disabled={busy !== undefined} onClick={() => run("test")}>
          {busy === "test" ? "Testing…" : "Test"}
        </button>
        <button type="submit" className="button primary" disabled={busy !== undefined}>
          {busy === "save" ? "Testing…" : provider ? "Save" : "Connect"}
        </button>
      </div>
    </form>
  );
}
