import "./setup.css";
import { type FormEvent, useId, useState } from "react";
import { Notice } from "../app/Notice";
import { chooseModel, show } from "../app/session";
import type { ModelChoice, Status } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { LocalModels } from "./LocalModels";

export function ModelSetup({ status }: { status: Status }) {
  const [choice, setChoice] = useState<Required<ModelChoice>>({ file: "", url: "", name: "", apiKey: "" });
  const [checking, setChecking] = useState<"file" | "url">();
  const knownFiles = useId();

  const field = (name: keyof ModelChoice) => ({
    value: choice[name],
    onChange: (event: FormEvent<HTMLInputElement>) => setChoice({ ...choice, [name]: event.currentTarget.value }),
    spellCheck: false,
    autoComplete: "off",
  });
  const choose = async (picked: ModelChoice) => {
    setChecking(picked.file ? "file" : "url");
    await chooseModel(picked);
    setChecking(undefined);
  };
  const submit = (picked: ModelChoice) => (event: FormEvent) => {
    event.preventDefault();
    void choose(picked);
  };
  const browse = async () => {
    const file = await bridge?.PickModel();
    if (!file) return;
    setChoice({ ...choice, file });
    await choose({ file });
  };

  return (
    <div className="setup">
      <header>
        <h1>Choose a model</h1>
        {status.model && (
          <button type="button" className="button" onClick={() => show("chat")}>
            Cancel
          </button>
        )}
      </header>
      {status.modelProblem && <Notice tone="error">{status.modelProblem}</Notice>}

      <LocalModels hasModel={status.model !== ""} />
      <form onSubmit={submit({ file: choice.file })}>
        <div className="fields">
          <label>
            A GGUF file that you already have
            {/* biome-ignore lint/a11y/noAutofocus: the overlay opens ready for typing */}
            <input {...field("file")} list={knownFiles} placeholder="~/Downloads/model.gguf" autoFocus />
          </label>
          <datalist id={knownFiles}>
            {status.modelFiles?.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          {bridge && (
            <button type="button" className="button" onClick={browse}>
              Browse…
            </button>
          )}
          <button type="submit" className="button primary" disabled={!choice.file.trim() || checking !== undefined}>
            Use file
          </button>
        </div>
      </form>

      <form onSubmit={submit({ url: choice.url, name: choice.name, apiKey: choice.apiKey })}>
        <h2>Or connect to a server</h2>
        <p>Ollama, LM Studio or any OpenAI-compatible server. It sees your messages and files.</p>
        <div className="fields">
          <label className="wide">
            Address
            <input {...field("url")} placeholder="http://localhost:11434/v1" />
          </label>
          <label>
            Model
            <input {...field("name")} placeholder="First listed" />
          </label>
          <label>
            API key
            <input {...field("apiKey")} type="password" placeholder="If needed" />
          </label>
          <button type="submit" className="button primary" disabled={!choice.url.trim() || checking !== undefined}>
            {checking === "url" ? "Checking…" : "Connect"}
          </button>
        </div>
      </form>
    </div>
  );
}
