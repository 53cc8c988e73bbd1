import "./welcome.css";
import "../settings/settings.css";
import { Logo } from "../app/Logo";
import { Notice } from "../app/Notice";
import { Problem } from "../app/Problem";
import { set, useSession } from "../app/session";
import { DownloadRow } from "../models/DownloadRow";
import { useLibrary } from "../models/useLibrary";
import { FolderOffer } from "./FolderOffer";
import { Examples, HotkeyHint } from "./Start";
import { Ways } from "./Ways";

/** The first screen: from nothing to a model, and what is worth knowing while that downloads. */
export function Welcome() {
  const library = useLibrary();
  const status = useSession((session) => session.status);
  const downloads = library.models?.downloads ?? [];
  const ready = Boolean(status?.model);
  const underWay = ready || downloads.length > 0;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="welcome" aria-label="Welcome" tabIndex={0}>
      <div>
        <header>
          <Logo size={44} />
          <h2>{ready ? `${status?.model} is ready` : underWay ? "Getting your model" : "Welcome to OSagent"}</h2>
          <p>
            {underWay
              ? "It runs on this computer, so your files and chats stay here."
              : "It does tasks on your computer, and what it changes can be undone. First it needs a model."}
          </p>
        </header>
        {!underWay && status?.modelProblem && <Notice tone="error">{status.modelProblem}</Notice>}
        <Problem />
        {downloads.length > 0 && (
          <div className="group">
            {downloads.map((download) => (
              <DownloadRow key={download.id} download={download} library={library} />
            ))}
          </div>
        )}
        {ready && (
          <button type="button" className="button primary large" onClick={() => set({ welcoming: false })}>
            Start
          </button>
        )}
        {underWay ? (
          <>
            <FolderOffer />
            <section className="section">
              <h2>Things to try</h2>
              <Examples waiting={!ready} />
            </section>
            <HotkeyHint />
          </>
        ) : (
          <Ways library={library} />
        )}
      </div>
    </section>
  );
}
