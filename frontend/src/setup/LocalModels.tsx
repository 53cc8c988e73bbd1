import "./models.css";
import { type FormEvent, type ReactNode, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { count, size } from "../app/format";
import { Notice } from "../app/Notice";
import { chooseModel, gateway } from "../app/session";
import type { LocalModel, Machine, Models } from "../gateway/protocol.gen";
import { DownloadRow } from "./DownloadRow";
import { type Library, useLibrary } from "./useLibrary";

/** The models that run on this computer: installed, on their way, and on offer. */
export function LocalModels({ hasModel }: { hasModel: boolean }) {
  const library = useLibrary();
  const { models, problem } = library;
  return (
    <section className="library">
      <h2>Run one on this computer</h2>
      {problem && (
        <Notice tone="error" action={{ label: "Check again", run: library.reload }}>
          {problem}
        </Notice>
      )}
      {models ? (
        <Choices models={models} library={library} hasModel={hasModel} />
      ) : (
        !problem && <p>Looking at this computer…</p>
      )}
    </section>
  );
}

function Choices({ models, library, hasModel }: { models: Models; library: Library; hasModel: boolean }) {
  const { installed = [], downloads = [], catalogue = [] } = models;
  const installServer = !models.server;
  const download = (source: string) =>
    library.act(source, () => gateway.download({ source, installServer, use: !hasModel }));
  const offers = catalogue.filter(({ name }) => !downloads.some(({ source }) => source === name));
  const featured = offers.find(({ recommended, fits }) => recommended && fits && downloads.length === 0);
  const offer = (model: LocalModel) => (
    <ModelRow key={model.name} model={model} featured={model === featured}>
      <button
        type="button"
        className={`button ${model === featured && !hasModel ? "primary" : "small"}`}
        disabled={library.busy !== ""}
        onClick={() => download(model.name)}
      >
        {library.busy === model.name ? "Starting…" : hasModel ? "Download" : "Download and use"}
      </button>
    </ModelRow>
  );

  return (
    <>
      <p>{summarise(models.machine)} Your chats stay on it.</p>
      <ul>
        {installed.map((model) => (
          <InstalledRow key={model.name} model={model} library={library} runnable={!installServer} />
        ))}
        {downloads.map((each) => (
          <DownloadRow key={each.id} download={each} library={library} />
        ))}
        {featured && offer(featured)}
      </ul>
      <p>
        Memory and speed are estimates. Models come from {models.hub}, with any vision file.
        {installServer &&
          (models.serverRelease
            ? ` A download also installs llama.cpp, which runs them, from ${models.serverRelease.split("/")[2]}. `
            : " llama.cpp, which runs them, has no release for this computer: put llama-server on PATH.")}
        {installServer && models.serverRelease && downloads.length === 0 && (
          <button
            type="button"
            className="link"
            disabled={library.busy !== ""}
            onClick={() => library.act("server", () => gateway.download({ installServer }))}
          >
            Install only llama.cpp
          </button>
        )}
      </p>
      <details open={installed.length === 0 && !catalogue.some(({ fits }) => fits)}>
        <summary>More models</summary>
        <ul>{offers.filter((model) => model !== featured).map(offer)}</ul>
        <SourceForm busy={library.busy} download={download} />
      </details>
    </>
  );
}

function summarise({ cores, memoryBytes, gpu, freeDiskBytes }: Machine): string {
  return `It has ${count(cores, "core")}, ${size(memoryBytes)} of memory, ${gpu || "no GPU"} and ${size(freeDiskBytes)} of free disk.`;
}

function ModelRow({ model, featured, children }: { model: LocalModel; featured?: boolean; children: ReactNode }) {
  const speed = count(Math.max(Math.round(model.tokensPerSecond), 1), "token");
  return (
    <li className={`model ${featured ? "card" : ""}`}>
      <div>
        <strong title={model.name}>{model.title}</strong>
        {model.inUse && <span className="badge">In use</span>}
        {model.recommended && model.fits && <span className="badge">Recommended</span>}
        {!model.fits && <span className="badge warning">Too large for this computer</span>}
        <p>
          {size(model.bytes)} ·{" "}
          {model.problem ?? `needs ${size(model.memoryBytes)} of memory · about ${speed} a second`}
        </p>
      </div>
      {children}
    </li>
  );
}

function InstalledRow({ model, library, runnable }: { model: LocalModel; library: Library; runnable: boolean }) {
  return (
    <ModelRow model={model}>
      <ConfirmButton
        label="Remove"
        confirm={`Delete ${size(model.bytes)}`}
        run={() => library.act(model.name, () => gateway.removeModel(model.name))}
      />
      {runnable && !model.inUse && (
        <button type="button" className="button small" onClick={() => chooseModel({ file: model.name })}>
          Use
        </button>
      )}
    </ModelRow>
  );
}

function SourceForm({ busy, download }: { busy: string; download: (source: string) => Promise<void> }) {
  const [source, setSource] = useState("");
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void download(source.trim());
  };
  return (
    <form className="fields" onSubmit={submit}>
      <label>
        Any model on Hugging Face
        <input
          value={source}
          onChange={(event) => setSource(event.currentTarget.value)}
          placeholder="owner/repo:Q4_K_M, or a link"
          spellCheck={false}
          autoComplete="off"
        />
      </label>
      <button type="submit" className="button" disabled={!source.trim() || busy !== ""}>
        {busy && busy === source.trim() ? "Starting…" : "Download"}
      </button>
    </form>
  );
}
