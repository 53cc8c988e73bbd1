import { type ReactNode, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { count, size } from "../app/format";
import { Notice } from "../app/Notice";
import { chooseModel, get, useSession } from "../app/session";
import { EntryRow } from "../forms/EntryRow";
import type { LocalModel, Machine, Models } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";
import { localModels } from "./api";
import { DownloadRow } from "./DownloadRow";
import { ModelFile } from "./ModelFile";
import { type Library, useLibrary } from "./useLibrary";

/** The models that run on this computer: installed, on their way, and on offer. */
export function LocalModels() {
  const library = useLibrary();
  const { models, problem } = library;
  const { modelProblem: unusable, model: chosen, modelState } = useSession((session) => session.status) ?? {};
  if (problem)
    return (
      <Notice tone="error" action={{ label: "Check again", run: library.reload }}>
        {problem}
      </Notice>
    );
  if (!models) return <p className="muted">Looking at this computer…</p>;

  const { installed = [], downloads = [], catalogue = [], machine } = models;
  const taken = installed.reduce((sum, { bytes }) => sum + bytes, 0);
  return (
    <>
      {unusable && <Notice tone="error">{unusable}</Notice>}
      <Section
        title="On this computer"
        note={`${summarise(machine)} Models take ${size(taken)} of its disk, and ${size(machine.freeDiskBytes)} is free.`}
      >
        {modelState && !installed.some(({ inUse }) => inUse) && (
          <Row
            label={
              <>
                {chosen} <span className="badge">In use</span>
              </>
            }
            note="A file of your own, used where it lies."
          />
        )}
        {installed.map((model) => (
          <InstalledRow key={model.name} model={model} library={library} runnable={models.server !== ""} />
        ))}
        {downloads.map((each) => (
          <DownloadRow key={each.id} download={each} library={library} />
        ))}
        {!models.server && models.serverRelease && downloads.length === 0 && (
          <Row label="llama.cpp is not installed" note="It runs the models.">
            <button
              type="button"
              className="button small"
              disabled={library.busy !== ""}
              onClick={() => library.act("server", () => localModels.download({ installServer: true }))}
            >
              Install
            </button>
          </Row>
        )}
        <ModelFile />
      </Section>
      <Section title="To download" note={<Consent models={models} />}>
        {catalogue
          .filter(({ name }) => !downloads.some(({ source }) => source === name))
          .map((model) => (
            <Offer key={model.name} model={model} library={library} />
          ))}
        <SourceForm library={library} />
      </Section>
    </>
  );
}

function summarise({ cores, memoryBytes, gpu }: Machine): string {
  return `It has ${count(cores, "core")}, ${size(memoryBytes)} of memory and ${gpu || "no GPU"}.`;
}

/** Says all that a download fetches, and from where. */
export function Consent({ models: { hub, server, serverRelease } }: { models: Models }) {
  const runner = serverRelease
    ? ` A download also installs llama.cpp, which runs them, from ${serverRelease.split("/")[2]}.`
    : " llama.cpp, which runs them, has no release for this computer: put llama-server on PATH.";
  return `Memory and speed are estimates. Models come from ${hub}, with any vision file.${server ? "" : runner}`;
}

const download = (library: Library, source: string) =>
  library.act(source, () =>
    localModels.download({ source, installServer: !library.models?.server, use: !get().status?.model }),
  );

function ModelRow({ model, children }: { model: LocalModel; children: ReactNode }) {
  const speed = count(Math.max(Math.round(model.tokensPerSecond), 1), "token");
  const label = (
    <>
      <span title={model.name}>{model.title}</span> {model.inUse && <span className="badge">In use</span>}
      {model.recommended && model.fits && <span className="badge">Recommended</span>}
      {!model.fits && <span className="badge warning">Too large for this computer</span>}
    </>
  );
  const needs = model.problem ?? `needs ${size(model.memoryBytes)} of memory · about ${speed} a second`;
  return (
    <Row label={label} note={`${size(model.bytes)} · ${needs}`}>
      {children}
    </Row>
  );
}

/** With primary given, it is on the first screen, where buttons are larger. */
export function Offer({ model, library, primary }: { model: LocalModel; library: Library; primary?: boolean }) {
  const look = primary === undefined ? "small" : primary ? "primary" : "";
  return (
    <ModelRow model={model}>
      <button
        type="button"
        className={`button ${look}`}
        disabled={library.busy !== ""}
        onClick={() => download(library, model.name)}
      >
        {library.busy === model.name ? "Starting…" : "Download"}
      </button>
    </ModelRow>
  );
}

function InstalledRow({ model, library, runnable }: { model: LocalModel; library: Library; runnable: boolean }) {
  return (
    <ModelRow model={model}>
      <ConfirmButton
        label="Remove"
        confirm={`Delete ${size(model.bytes)}`}
        run={() => library.act(model.name, () => localModels.remove(model.name))}
      />
      {runnable && !model.inUse && (
        <button type="button" className="button small" onClick={() => chooseModel({ file: model.name })}>
          Use
        </button>
      )}
    </ModelRow>
  );
}

function SourceForm({ library }: { library: Library }) {
  const [source, setSource] = useState<string>();
  const start = (typed: string) => {
    setSource(typed);
    void download(library, typed);
  };
  return (
    <EntryRow
      label="Any model on Hugging Face"
      placeholder="Any model on Hugging Face: owner/repo, or a link"
      action={library.busy === source ? "Starting…" : "Download"}
      busy={library.busy !== ""}
      submit={start}
    />
  );
}
