import { ConfirmButton } from "../app/ConfirmButton";
import { size } from "../app/format";
import { Notice } from "../app/Notice";
import type { Download } from "../gateway/protocol.gen";
import { localModels } from "./api";
import { isRunning, type Library } from "./useLibrary";

const stateNames = { downloading: "Downloading", verifying: "Checking", paused: "Paused", failed: "Stopped" };

export function DownloadRow({ download, library }: { download: Download; library: Library }) {
  const { id, title, state, doneBytes, totalBytes, error } = download;
  const running = isRunning(download);
  return (
    <div className="setting download">
      <div>
        <span>{title}</span>
        <p>
          {stateNames[state]} · {size(doneBytes)} of {size(totalBytes)}
        </p>
      </div>
      <ConfirmButton
        label="Discard"
        confirm="Delete what has arrived"
        run={() => library.act(id, () => localModels.discardDownload(id))}
      />
      <button
        type="button"
        className={`button small ${running ? "" : "primary"}`}
        onClick={() =>
          library.act(id, () => (running ? localModels.pauseDownload(id) : localModels.resumeDownload(id)))
        }
      >
        {running ? "Pause" : error ? "Try again" : "Resume"}
      </button>
      <progress aria-label={title} value={doneBytes} max={totalBytes} />
      {error && <Notice tone="error">{error}</Notice>}
    </div>
  );
}
