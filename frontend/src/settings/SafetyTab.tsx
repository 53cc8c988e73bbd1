import { ConfirmButton } from "../app/ConfirmButton";
import { count, size, withTilde } from "../app/format";
import { attempt, changed, changeSettings, gateway, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { EntryRow } from "../forms/EntryRow";
import { Amount, Row, Section, Switch, useSetting } from "./rows";

export function SafetyTab() {
  const status = useSession((session) => session.status);
  const state = status?.sandboxProblem ? (
    <span className="warning">Commands are not confined, because {status.sandboxProblem}. So each one asks first.</span>
  ) : (
    `It is working: commands can change only their chat’s folders, and ask for anything more. ${status?.sandboxLimits ?? ""}`
  );
  return (
    <>
      <Section title="Sandbox">
        <Switch setting="sandbox.enabled" label="Run commands in a sandbox" note={state} />
        <Switch
          setting="sandbox.allowNetwork"
          label="Let every command use the network"
          note="Otherwise it asks when a command needs it. What is sent cannot be undone."
        />
        <Switch
          setting="sandbox.confineReads"
          label="Read only a chat’s own folders"
          note="Otherwise it can read your other files too, except keys and passwords."
        />
      </Section>
      <WritableFolders />
      <UndoStorage />
    </>
  );
}

function WritableFolders() {
  const paths = useSetting("sandbox.writablePaths") ?? [];
  const home = useSession((session) => session.status?.home);
  const save = (next: string[]) => changeSettings({ "sandbox.writablePaths": [...new Set(next)] });
  return (
    <Section
      title="Folders that every chat can change"
      note="Each chat can already change its own folder, and asks about any other."
    >
      {[...new Set(paths)].map((path) => (
        <Row key={path} label={withTilde(path, home)}>
          <button
            type="button"
            className="button small"
            aria-label={`Remove ${path}`}
            onClick={() => save(paths.filter((other) => other !== path))}
          >
            Remove
          </button>
        </Row>
      ))}
      <EntryRow
        label="Another folder"
        placeholder="~/projects"
        path="folder"
        action="Add"
        empties
        submit={(folder) => save([...paths, folder])}
      />
    </Section>
  );
}

const fetchUsage = () => gateway.undoUsage();

function UndoStorage() {
  const { value: usage, problem } = useFetched(fetchUsage, "files");
  const held = usage?.heldBytes ? ` Deleted large files take ${size(usage.heldBytes)} more.` : "";
  const free = () => attempt(() => gateway.freeAll().finally(() => changed("files")));
  return (
    <Section title="Undo">
      <Row
        label={usage ? `${count(usage.runs, "run")} can be undone` : "Looking…"}
        note={problem ?? (usage && `Copies take ${size(usage.copiedBytes)}.${held}`)}
      >
        {usage && usage.runs + usage.copiedBytes > 0 && (
          <ConfirmButton label="Free it all" confirm="Give up undo for every run" run={free} />
        )}
      </Row>
      <Amount
        setting="undo.quotaMB"
        label="Room for copies"
        note="When it is full, the oldest go first."
        usual={[1024, 5120, 20480, 102400]}
        word={(megabytes) => size(megabytes * 2 ** 20)}
      />
      <Amount
        setting="undo.keepDays"
        label="Keep them for"
        usual={[1, 7, 30, 90, 365]}
        word={(days) => count(days, "day")}
      />
    </Section>
  );
}
