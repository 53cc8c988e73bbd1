import { type FormEvent, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { size } from "../app/format";
import { Notice } from "../app/Notice";
import { altering, attempt, gateway, useHasDisplay } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Browser } from "../gateway/protocol.gen";
import { Row, Section, Switch } from "../settings/rows";

const fetchBrowser = () => gateway.call<Browser>("GET", "/api/browser");
const ask = (method: string, path: string, body?: object) => altering("browser")(method, `/api/browser/${path}`, body);

export function BrowserSettings() {
  const { value: browser, problem } = useFetched(fetchBrowser, "browser");
  const hasDisplay = useHasDisplay();
  return (
    <Section
      title="Browser"
      note="The model has a browser of its own, with none of your logins. It forgets everything when it closes, except on the sites that you keep here."
    >
      {browser && <Program browser={browser} />}
      {problem && <Notice tone="error">{problem}</Notice>}
      {hasDisplay && (
        <Switch setting="browser.visible" label="Show its window" note="From the next time that it opens." />
      )}
      {browser?.sites?.map((site) => (
        <Row key={site} label={site} note="The model can act as you here.">
          <ConfirmButton
            label="Forget"
            confirm="Delete its logins"
            run={() => attempt(() => ask("DELETE", `sites/${encodeURIComponent(site)}`))}
          />
        </Row>
      ))}
      <NewSite canOpen={hasDisplay && Boolean(browser?.path)} />
    </Section>
  );
}

function Program({ browser: { path, downloaded, doneBytes = 0, totalBytes } }: { browser: Browser }) {
  const [starting, setStarting] = useState(false);
  const download = async () => {
    setStarting(true);
    await attempt(() => ask("POST", "download"));
    setStarting(false);
  };
  if (starting || totalBytes) {
    return (
      <Row label="Downloading Chrome for Testing" note={totalBytes && `${size(doneBytes)} of ${size(totalBytes)}`}>
        <progress aria-label="Chrome for Testing" value={totalBytes && doneBytes} max={totalBytes} />
      </Row>
    );
  }
  return (
    <Row
      label={path ? "Program" : "No Chrome, Chromium or Edge was found"}
      note={path ? <code>{path}</code> : "Install one, or download Chrome for Testing from Google: some 200 MB."}
    >
      {(!path || downloaded) && (
        <button type="button" className="button small" onClick={download}>
          {path ? "Update" : "Download"}
        </button>
      )}
    </Row>
  );
}

function NewSite({ canOpen }: { canOpen: boolean }) {
  const [url, setUrl] = useState("");
  const [loggingIn, setLoggingIn] = useState(false);
  const keep = (path: string) => attempt(() => ask("POST", path, { url }).then(() => setUrl("")));
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void keep("sites");
  };
  const logIn = async () => {
    setLoggingIn(true);
    await keep("login");
    setLoggingIn(false);
  };
  const idle = url.trim() === "" || loggingIn;
  return (
    <form className="setting" onSubmit={submit}>
      <input
        type="text"
        aria-label="A site to keep"
        placeholder="A site to keep, such as example.com"
        value={url}
        onChange={(event) => setUrl(event.target.value)}
      />
      <button type="submit" className="button small" disabled={idle}>
        Keep
      </button>
      <button type="button" className="button small" disabled={idle || !canOpen} onClick={logIn}>
        Keep and log in
      </button>
      {loggingIn && <p role="status">Log in, and then close the browser’s window.</p>}
    </form>
  );
}
