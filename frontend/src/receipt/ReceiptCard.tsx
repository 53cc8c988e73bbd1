import "./receipt.css";
import { Archive, CircleAlert, CircleX, Globe, Info, LoaderCircle, Redo2, TriangleAlert, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { commonFolder, count, reveal, size, withTilde } from "../app/format";
import { useSession } from "../app/session";
import type { Changes, Excepted, Receipt } from "../gateway/protocol.gen";
import { RememberedNote } from "../memory/RememberedNote";
import { FileRow } from "./FileRow";
import { Steps } from "./Steps";
import { type Undo, useUndo } from "./useUndo";

const filesAtFirst = 6;
/** The size from which a receipt offers to free what it holds. */
const muchHeld = 100 * 1024 * 1024;

interface Props {
  chat: string;
  run: string;
  /** Without the log's receipt, it shows only what the undo history has. */
  receipt?: Receipt;
}

const unrecorded: Receipt = { changes: { total: 0, undone: 0, heldBytes: 0 } };

export function ReceiptCard({ chat, run, receipt = unrecorded }: Props) {
  const undo = useUndo(chat, run, receipt.changes);
  const home = useSession((session) => session.status?.home);
  const [showAll, setShowAll] = useState(false);
  const { changes, expired } = undo;
  const files = changes.files ?? [];
  const folder = commonFolder(files.flatMap((file) => (file.from ? [file.path, file.from] : [file.path])));
  const name = (path: string) =>
    folder && path.startsWith(folder) ? reveal(path.slice(folder.length)) : withTilde(path, home);
  const shown = showAll || files.length <= filesAtFirst + 1 ? files : files.slice(0, filesAtFirst);
  const place = withTilde(folder, home)
    .replace(/^.*[\\/]sessions[\\/]\w+[\\/]workspace/, "the scratch folder")
    .replace(/(.)[\\/]$/, "$1");

  if (receipt === unrecorded && !undo.loaded) return <p className="working">Loading…</p>;
  return (
    <section className="receipt" aria-label="Receipt">
      <header>
        <h2>{receipt.tookBack && changes.total === 0 ? "No new changes" : headline(changes)}</h2>
        {place && <span className="where">in {place}</span>}
        <span className="spacer" />
        {receipt.shortfalls && <span className="warning">Partly done</span>}
        {expired ? <span className="where">Can no longer be undone</span> : <Buttons run={run} undo={undo} />}
      </header>
      {shown.length > 0 && (
        <ul className="files" aria-label="Files">
          {shown.map((file) => (
            <FileRow
              key={`${file.kind} ${file.path} ${file.undone} ${file.unattributed}`}
              {...{ run, file, name, undo }}
            />
          ))}
        </ul>
      )}
      {shown.length < files.length && (
        <button type="button" className="quiet more" onClick={() => setShowAll(true)}>
          Show {(changes.total - shown.length).toLocaleString("en")} more
        </button>
      )}
      {showAll && changes.total > files.length && (
        <p className="more">and {count(changes.total - files.length, "more change")}</p>
      )}
      {!expired && <Steps undo={undo} />}
      <Notes {...{ receipt, undo, name }} />
    </section>
  );
}

function headline({ total, undone }: Changes): string {
  if (total === 0) return "No files changed";
  if (undone === 0) return count(total, "change");
  return undone === total ? `${count(total, "change")} undone` : `${undone} of ${count(total, "change")} undone`;
}

function Buttons({ run, undo }: { run: string; undo: Undo }) {
  const { changes, working, restore } = undo;
  const refused = changes.files?.filter((file) => file.refused).length ?? 0;
  if (working) {
    return (
      <span className="working" role="status">
        <LoaderCircle className="spinning" /> {working === "undo" ? "Undoing…" : "Redoing…"}
      </span>
    );
  }
  return (
    <>
      {changes.undone > refused && (
        <button type="button" className="button small" onClick={() => restore("redo", { run })}>
          <Redo2 /> Redo
        </button>
      )}
      {changes.undone < changes.total && (
        <button type="button" className="button small" onClick={() => restore("undo", { run })}>
          <Undo2 /> Undo
        </button>
      )}
    </>
  );
}

function Note({ tone, icon, children }: { tone?: "bad" | "warn"; icon: ReactNode; children: ReactNode }) {
  return (
    <li className={tone}>
      {icon}
      {children}
    </li>
  );
}

function Notes({ receipt, undo, name }: { receipt: Receipt; undo: Undo; name: (path: string) => string }) {
  const { changes, leftovers, expired } = undo;
  const listed = (paths: Excepted[]) => paths.map(({ path, reason }) => `${name(path)} (${reason})`).join(", ");
  return (
    <ul className="notes" aria-live="polite">
      {leftovers && (
        <Note tone="warn" icon={<TriangleAlert />}>
          <span>Left alone: {listed(leftovers.left)}.</span>
          {leftovers.left.some((file) => file.forcible) && (
            <button
              type="button"
              className="button small"
              title="What this replaces is saved first"
              onClick={() => undo.restore(leftovers.direction, { ...leftovers.selection, force: true })}
            >
              {leftovers.direction === "undo" ? "Undo anyway" : "Redo anyway"}
            </button>
          )}
        </Note>
      )}
      {receipt.shortfalls?.map((text) => (
        <Note key={text} tone="warn" icon={<CircleAlert />}>
          <span>{reveal(text)}</span>
        </Note>
      ))}
      {receipt.failed?.map(({ callId, label, summary }) => (
        <Note key={callId} tone="bad" icon={<CircleX />}>
          <span>
            Failed: <code>{reveal(label)}</code> ({reveal(summary)})
          </span>
        </Note>
      ))}
      {receipt.tookBack && (
        <Note icon={<Undo2 />}>
          <span>
            It took back its earlier changes to {receipt.tookBack.map(name).join(", ")}. Their receipt has Redo.
          </span>
        </Note>
      )}
      {receipt.remembered?.map((change) => (
        <RememberedNote key={`${change.revision} ${change.fact}`} change={change} />
      ))}
      {receipt.hosts && (
        <Note icon={<Globe />}>
          <span>Reached {receipt.hosts.join(", ")}.</span>
        </Note>
      )}
      {receipt.network && (
        <Note icon={<Globe />}>
          <span>A command had the network, and could reach any host.</span>
        </Note>
      )}
      {receipt.irreversible?.map((text) => (
        <Note key={text} tone="warn" icon={<TriangleAlert />}>
          <span>Cannot be undone: {reveal(text)}.</span>
        </Note>
      ))}
      {changes.notCovered && (
        <Note icon={<Info />}>
          <span>Not covered by undo: {listed(changes.notCovered)}.</span>
        </Note>
      )}
      {!expired && changes.heldBytes >= muchHeld && (
        <Note icon={<Archive />}>
          <span>{size(changes.heldBytes)} is held for undo.</span>
          <ConfirmButton label="Free it" confirm="Give up undo for this run" run={undo.free} />
        </Note>
      )}
    </ul>
  );
}
