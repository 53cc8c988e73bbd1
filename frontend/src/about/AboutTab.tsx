import { useState } from "react";
import { withTilde } from "../app/format";
import { Notice, sentence } from "../app/Notice";
import { gateway, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { useRequest } from "../app/useRequest";
import { Form } from "../forms/Form";
import { Field } from "../forms/fields";
import type { About, Update } from "../gateway/protocol.gen";
import { Row, Section, useSetting } from "../settings/rows";
import { program } from "./api";

export function AboutTab() {
  const home = useSession((session) => session.status?.home);
  const { value: about, problem, reload } = useFetched(program.about, "settings");
  if (problem)
    return (
      <Notice tone="error" action={{ label: "Try again", run: reload }}>
        {problem}
      </Notice>
    );
  if (!about) return <p className="muted">Loading…</p>;
  return (
    <>
      <Section title={`OSagent ${about.version}`}>
        <Row label="Program" note={withTilde(about.folder, home)} />
        <Row label="Your data" note={withTilde(about.data, home)} />
        <Row label="Licence" note="Apache-2.0. A release lists the work of others in THIRD-PARTY-NOTICES.txt." />
      </Section>
      <Section title="Updates" note="OSagent looks for one only when you ask.">
        {about.installed && <RestartRow version={about.installed} />}
        {about.advice && <Row label="Updated from outside" note={sentence(about.advice)} />}
        {!about.advice && !about.installed && <UpdateRow key={about.location} about={about} updated={reload} />}
        {!about.advice && <LocationRow location={about.location} />}
      </Section>
    </>
  );
}

function RestartRow({ version }: { version: string }) {
  const [{ busy, value, problem }, run] = useRequest();
  return (
    <>
      <Row label={`Version ${version} is installed`} note="A restart changes to it, and interrupts any run at work.">
        <button type="button" className="button primary" disabled={busy} onClick={() => run(program.restart)}>
          {busy || value ? "Restarting…" : "Restart"}
        </button>
      </Row>
      {problem && <Notice tone="error">{problem}</Notice>}
    </>
  );
}

function standing(found: Update | undefined, location: string | undefined) {
  if (!location) return "No release location is set, so there is nowhere to look";
  if (!found) return "Not checked";
  return found.newer ? `Version ${found.newest} is available` : "You have the newest version";
}

function UpdateRow({ about: { location }, updated }: { about: About; updated: () => void }) {
  const [check, runCheck] = useRequest<Update>();
  const [update, runUpdate] = useRequest();
  const problem = check.value?.newer ? update.problem : check.problem;
  return (
    <>
      <Row label={<span role="status">{standing(check.value, location)}</span>}>
        {check.value?.newer ? (
          <button
            type="button"
            className="button primary"
            disabled={update.busy}
            onClick={() => runUpdate(() => program.update().then(updated))}
          >
            {update.busy ? "Downloading…" : "Update"}
          </button>
        ) : (
          <button
            type="button"
            className="button"
            disabled={check.busy || !location}
            onClick={() => runCheck(program.check)}
          >
            {check.busy ? "Checking…" : "Check for updates"}
          </button>
        )}
      </Row>
      {problem && <Notice tone="error">{problem}</Notice>}
    </>
  );
}

function LocationRow({ location }: { location?: string }) {
  const saved = useSetting("update.location");
  const [typed, setTyped] = useState<string>();
  const close = () => setTyped(undefined);
  if (typed === undefined)
    return (
      <Row label="Release location" note={location ?? "None"}>
        <button type="button" className="button" onClick={() => setTyped(saved ?? "")}>
          Change
        </button>
      </Row>
    );
  const save = () => gateway.changeSettings({ "update.location": typed.trim() }).then(close);
  return (
    <Form label="Release location" submit={save} cancel={close}>
      <div className="fields">
        <Field label="An https:// address, or a folder's full path" value={typed} set={setTyped} autoFocus />
      </div>
    </Form>
  );
}
