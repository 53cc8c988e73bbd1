import { type FormEvent, useEffect, useId, useState } from "react";
import { baseName, count, size, when, withTilde } from "../app/format";
import { Notice } from "../app/Notice";
import { attempt, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { useRequest } from "../app/useRequest";
import type { BackupWork, StagedBackup } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { Row, Section, SwitchRow } from "../settings/rows";
import { backups } from "./api";
import "./backup.css";

export function BackupTab() {
  const { value: work, problem, reload } = useFetched(backups.work);
  const [withUndo, setWithUndo] = useState(true);
  const home = useSession((session) => session.status?.home);
  useEffect(() => {
    if (!work?.working) return;
    const timer = setTimeout(reload, 200);
    return () => clearTimeout(timer);
  });
  if (!work) return problem ? <Notice tone="error">{problem}</Notice> : null;
  const act = (request: () => Promise<unknown>) => attempt(() => request().finally(reload));
  const outcome = <Outcome work={work} home={home} cancel={() => act(backups.cancel)} />;
  return (
    <>
      <Section
        title="Back up"
        note="One file with your chats, memory, skills, agents, automations and settings. It has no models or saved keys. It is not encrypted, so keep it private."
      >
        <SwitchRow
          label="Include the undo history"
          note="It holds copies of the files that runs changed, and may be large."
          on={withUndo}
          onChange={setWithUndo}
        />
        <FileRow
          key={work.suggestedPath}
          label="Save a backup"
          action="Back up"
          suggested={withTilde(work.suggestedPath, home)}
          disabled={work.working}
          pick={() => bridge?.PickSavePath(baseName(work.suggestedPath))}
          // The system's dialog has asked before it names a file that is there.
          use={(path) => act(() => backups.write({ path, noUndo: !withUndo, replace: Boolean(bridge) }))}
        />
        {!work.restoring && outcome}
      </Section>
      <Section
        title="Restore"
        note="A backup’s hooks, tools and MCP commands will run as you, so restore only your own. This computer’s models and saved keys stay."
      >
        <FileRow
          label="Restore a backup"
          note="It is checked first. Nothing changes until you confirm."
          action="Check"
          disabled={work.working}
          pick={() => bridge?.PickBackup()}
          use={(path) => act(() => backups.stage(path))}
        />
        {work.restoring && outcome}
      </Section>
    </>
  );
}

interface FileProps {
  label: string;
  note?: string;
  action: string;
  suggested?: string;
  disabled?: boolean;
  pick: () => Promise<string> | undefined;
  use: (path: string) => void;
}

/** A window has the system's dialog. A browser names a path on the computer that OSagent runs on. */
function FileRow({ label, note, action, suggested = "", disabled, pick, use }: FileProps) {
  const [typed, setTyped] = useState(suggested);
  const id = useId();
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void attempt(async () => {
      const path = bridge ? await pick() : typed.trim();
      if (path) use(path);
    });
  };
  return (
    <form onSubmit={submit}>
      <Row label={label} note={note} control={bridge ? undefined : id}>
        {!bridge && (
          <input
            id={id}
            required
            spellCheck={false}
            placeholder="A path on OSagent’s computer"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
        <button type="submit" className="button small" disabled={disabled}>
          {bridge ? "Choose a file…" : action}
        </button>
      </Row>
    </form>
  );
}

function Outcome({ work, home, cancel }: { work: BackupWork; home?: string; cancel: () => void }) {
  const { working, restoring, doneBytes = 0, totalBytes = 0, made, staged, problem } = work;
  if (staged) return <Confirmation staged={staged} cancel={cancel} />;
  if (working) {
    const doing = restoring ? "Checking the backup" : "Backing up";
    const measured = doneBytes < totalBytes;
    return (
      <div className="setting download">
        <div>
          <span>{doing}…</span>
          <p>{measured ? `${size(doneBytes)} of ${size(totalBytes)}` : "Reading the databases"}</p>
        </div>
        <button type="button" className="button small" onClick={cancel}>
          Cancel
        </button>
        <progress aria-label={doing} value={doneBytes} max={totalBytes || 1} />
      </div>
    );
  }
  if (!made && !problem) return null;
  return (
    <div className="setting backup-outcome">
      {problem && <Notice tone="error">{withTilde(problem, home)}</Notice>}
      {made && (
        <Notice tone="quiet">{`Saved ${count(made.files, "file")} (${size(made.bytes)}) to ${withTilde(made.path, home)}`}</Notice>
      )}
      {made?.skipped && <Notice tone="error">{`It lacks ${made.skipped.join(", ")}`}</Notice>}
    </div>
  );
}

function Confirmation({ staged, cancel }: { staged: StagedBackup; cancel: () => void }) {
  const [{ busy, value: restarting, problem }, run] = useRequest<object>();
  if (restarting) {
    const then = bridge ? "This window will come back." : "Reload this page in a moment, and sign in again.";
    return <Row label="OSagent is restarting…" note={then} />;
  }
  return (
    <div className="form">
      <div>
        <span>
          The backup of {when(staged.time)} holds {staged.contents}.
        </span>
        <ul className="backup-steps">
          <li>Runs at work are interrupted. Your present data is set aside in the data folder, and not deleted.</li>
          {staged.steps?.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ul>
      </div>
      {problem && <Notice tone="error">{problem}</Notice>}
      <div className="actions">
        <button type="button" className="button small" onClick={cancel}>
          Cancel
        </button>
        <button type="button" className="button small primary" disabled={busy} onClick={() => run(backups.restore)}>
          Restore and restart
        </button>
      </div>
    </div>
  );
}
