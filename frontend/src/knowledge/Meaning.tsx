import { useState } from "react";
import { baseName, count, size } from "../app/format";
import { Notice } from "../app/Notice";
import { Segmented } from "../app/Segmented";
import { set } from "../app/session";
import { useFetched } from "../app/useFetched";
import { EntryRow } from "../forms/EntryRow";
import type { EmbeddingChoice, Embeddings } from "../gateway/protocol.gen";
import { savedProviders } from "../providers/api";
import { Row, Section, SelectRow } from "../settings/rows";
import { chooseEmbeddings } from "./api";

interface Choosing {
  busy: boolean;
  choose: (choice: EmbeddingChoice) => void;
}

const ways = { local: "On this computer", provider: "With a provider" };

export function Meaning({ embeddings }: { embeddings: Embeddings }) {
  const [way, setWay] = useState("local");
  const [busy, setBusy] = useState(false);
  const choose = async (choice: EmbeddingChoice) => {
    setBusy(true);
    await chooseEmbeddings(choice);
    setBusy(false);
  };
  const { download, model } = embeddings;
  return (
    <Section title="Search by meaning" note="An embedding model also finds passages that say the same in other words.">
      {download ? (
        <div className="setting download">
          <div>
            <span>{download.title}</span>
            <p>
              Downloading · {size(download.doneBytes)} of {size(download.totalBytes)}
            </p>
          </div>
          <button
            type="button"
            className="button small"
            onClick={() => chooseEmbeddings({}).then((stopped) => stopped && set({ problem: "" }))}
          >
            Stop
          </button>
          <progress aria-label={download.title} value={download.doneBytes} max={download.totalBytes} />
        </div>
      ) : model ? (
        <InUse embeddings={embeddings} />
      ) : (
        <>
          <Row label={busy ? "Trying the model…" : "Off"}>
            <Segmented label="Where to embed" value={way} options={ways} onChange={setWay} />
          </Row>
          {way === "local" ? <Local {...{ embeddings, busy, choose }} /> : <Remote {...{ busy, choose }} />}
        </>
      )}
    </Section>
  );
}

function InUse({ embeddings: { model = "", provider, host, done, passages, problem } }: { embeddings: Embeddings }) {
  const working = done < passages && !problem;
  const where = provider ? `Sends to ${host ?? "nobody"}` : "On this computer";
  return (
    <div className={`setting ${working || problem ? "download" : ""}`}>
      <div>
        <span>{provider ? model : baseName(model)}</span>
        <p>
          {where} · {done.toLocaleString("en")} of {count(passages, "passage")}
        </p>
      </div>
      <button type="button" className="button small" onClick={() => chooseEmbeddings({})}>
        Turn off
      </button>
      {working && <progress aria-label="Embedding" value={done} max={passages} />}
      {problem && <Notice tone="error">{`${problem}. Until then, search is by words`}</Notice>}
    </div>
  );
}

function Local({ embeddings: { suggested, hub }, busy, choose }: Choosing & { embeddings: Embeddings }) {
  return (
    <>
      <Row label="EmbeddingGemma" note={`For many languages. About 320 MB, from ${hub}.`}>
        <button type="button" className="button small" disabled={busy} onClick={() => choose({ download: suggested })}>
          Download
        </button>
      </Row>
      <EntryRow
        label="Embedding model file"
        placeholder="Or the path of a .gguf file"
        path="model"
        action="Use"
        busy={busy}
        submit={(file) => choose({ file })}
      />
    </>
  );
}

function Remote({ busy, choose }: Choosing) {
  const { value, problem } = useFetched(savedProviders.list, "settings");
  const [name, setName] = useState("");
  const [model, setModel] = useState("");
  const providers = value?.providers ?? [];
  const provider = providers.find((each) => each.name === name) ?? providers[0];
  if (!provider)
    return <p className="setting muted">{problem ?? (value ? "Save one under Providers first." : "Loading…")}</p>;
  const { host, hostname } = new URL(provider.url);
  const sendTo = provider.remoteHost === hostname ? hostname : host;
  return (
    <>
      <SelectRow
        label="Provider"
        value={provider.name}
        options={providers.map((each) => [each.name, each.name])}
        onChange={setName}
      />
      <div className="setting">
        <input
          aria-label="Embedding model"
          placeholder="Its model, such as text-embedding-3-small"
          spellCheck={false}
          value={model}
          onChange={(event) => setModel(event.target.value)}
        />
      </div>
      <Row
        label={`This sends the text of every indexed file, and every search, to ${sendTo}.`}
        note="What is sent cannot be taken back."
      >
        <button
          type="button"
          className="button small"
          disabled={busy || !model.trim()}
          onClick={() => choose({ provider: provider.name, model, sendTo })}
        >
          Send to {sendTo}
        </button>
      </Row>
    </>
  );
}
