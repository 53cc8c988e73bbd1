import "./setup.css";
import { type FormEvent, useId, useState } from "react";
import { Notice } from "../app/Notice";
import { chooseModel, show } from "../app/session";
import type { Status } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { Providers } from "../providers/Providers";
import { Thinking } from "../providers/Thinking";
import { LocalModels } from "./LocalModels";

export function ModelSetup({ status }: { status: Status }) {
  const [file, setFile] = useState("");
  const knownFiles = useId();

  const submit = (event: FormEvent) => {
    event.preventDefault();
    void chooseModel({ file });
  };
  const browse = async () => {
    const picked = await bridge?.PickModel();
    if (!picked) return;
    setFile(picked);
    await chooseModel({ file: picked });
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
      <form onSubmit={submit}>
        <div className="fields">
          <label>
            A GGUF file that you already have
            <input
              value={file}
              onChange={(event) => setFile(event.currentTarget.value)}
              list={knownFiles}
              placeholder="~/Downloads/model.gguf"
              spellCheck={false}
            />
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
          <button type="submit" className="button primary" disabled={!file.trim()}>
            Use file
          </button>
        </div>
      </form>

      <section>
        <h2>Or connect to a server</h2>
        <p>Ollama, LM Studio, a server of your own, or a hosted service.</p>
        <Providers onChosen={() => show("chat")} />
      </section>
      {status.model && <Thinking />}
    </div>
  );
}
