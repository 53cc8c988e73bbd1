import { useState } from "react";
import { Notice } from "../app/Notice";
import { attempt, refresh, set } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Nearby, Provider } from "../gateway/protocol.gen";
import { showSettings } from "../main/navigation";
import { Consent, Offer } from "../models/LocalModels";
import type { Library } from "../models/useLibrary";
import { savedProviders } from "../providers/api";
import { ProviderForm } from "../providers/ProviderForm";
import { Row } from "../settings/rows";

const fetchWays = () => Promise.all([savedProviders.nearby(), savedProviders.list()]);

const begin = () => attempt(() => refresh().then(() => set({ welcoming: false })));

/** The three ways to a model, the quickest first. */
export function Ways({ library }: { library: Library }) {
  const { value, problem } = useFetched(fetchWays);
  const [keyed, setKeyed] = useState(false);
  const { models } = library;
  const failure = problem ?? library.problem;
  if (failure)
    return (
      <Notice tone="error" action={{ label: "Open the settings", run: () => showSettings("diagnostics") }}>
        {failure}
      </Notice>
    );
  if (!value || !models) return <p className="none">Looking at this computer…</p>;

  const [found, { presets }] = value;
  const nearby = found.filter((server) => server.models?.length);
  const recommended = models.catalogue?.find((model) => model.recommended);
  const closeForm = (saved?: Provider) => (saved ? begin() : setKeyed(false));
  return (
    <>
      <div className="group">
        {nearby.map((server, i) => (
          <NearbyRow key={server.url} server={server} first={i === 0} />
        ))}
        {recommended && (
          <Offer model={recommended} library={library} primary={nearby.length === 0 && recommended.fits} />
        )}
        {keyed ? (
          <ProviderForm presets={presets} preset="openai" close={closeForm} />
        ) : (
          <Row
            label="A hosted service, or a server of your own"
            note="Your messages go to OpenAI, Anthropic, Locai or another."
          >
            <button type="button" className="button" onClick={() => setKeyed(true)}>
              Use a key
            </button>
          </Row>
        )}
      </div>
      <p className="small-print">
        <Consent models={models} />{" "}
        <button type="button" className="link" onClick={() => showSettings("models")}>
          Choose another model, or a file
        </button>
      </p>
    </>
  );
}

function NearbyRow({ server: { preset, title, url, models = [] }, first }: { server: Nearby; first: boolean }) {
  const [model, setModel] = useState(models[0]);
  const [busy, setBusy] = useState(false);
  const use = async () => {
    setBusy(true);
    const saved = await attempt(async () => {
      const { problem } = await savedProviders.test({ preset, url, model });
      if (problem) throw new Error(problem);
      await savedProviders.save({ preset, url, model, use: true });
    });
    if (saved) await begin();
    setBusy(false);
  };
  return (
    <Row
      label={`${title} is running here`}
      note={models.length === 1 ? `With ${model}. Nothing to download.` : "Nothing to download."}
    >
      {models.length > 1 && (
        <select aria-label={`${title}’s model`} value={model} onChange={(event) => setModel(event.target.value)}>
          {models.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <button type="button" className={`button ${first ? "primary" : ""}`} disabled={busy} onClick={use}>
        {busy ? "Loading…" : `Use ${title}`}
      </button>
    </Row>
  );
}
