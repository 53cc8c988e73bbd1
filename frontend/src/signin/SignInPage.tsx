import { type FormEvent, useState } from "react";
import { connect } from "../app/connection";
import { Logo } from "../app/Logo";
import { Notice } from "../app/Notice";
import { gateway, reasonOf } from "../app/session";
import { rememberToken } from "../host/host";
import { signedOutMark } from "./signOut";

function whyAsked(): string | undefined {
  if (gateway.address.token) {
    return "Your sign-in has ended, as it does when OSagent restarts, when the key changes, and after 30 days.";
  }
  return location.hash === signedOutMark ? "You have signed out. Any task at work goes on." : undefined;
}

/** Shown in a browser, which has no other way to prove that it is the user's. */
export function SignInPage() {
  const [accessKey, setAccessKey] = useState("");
  const [refusal, setRefusal] = useState("");
  const [busy, setBusy] = useState(false);
  const why = whyAsked();
  const submit = async (event: FormEvent) => {
    event.preventDefault();
    setBusy(true);
    try {
      rememberToken((await gateway.signIn({ accessKey })).token);
      if (location.hash === signedOutMark) history.replaceState(null, "", location.pathname + location.search);
      await connect();
    } catch (error) {
      setRefusal(reasonOf(error));
    }
    setBusy(false);
  };
  return (
    <main className="doorway">
      <Logo size={44} />
      <h1>Sign in to OSagent</h1>
      <p>
        Run <code>osagent access-key</code> where OSagent runs to see the key.
      </p>
      <form className="fields" onSubmit={submit}>
        <label>
          Access key
          <input
            type="password"
            autoComplete="current-password"
            // biome-ignore lint/a11y/noAutofocus: it is the page's only field
            autoFocus
            value={accessKey}
            onChange={(event) => setAccessKey(event.target.value)}
          />
        </label>
        <button type="submit" className="button primary" disabled={busy || !accessKey.trim()}>
          Sign in
        </button>
      </form>
      {refusal ? <Notice tone="error">{refusal}</Notice> : why && <Notice tone="quiet">{why}</Notice>}
      {!isSecureContext && (
        <p>This connection is not encrypted, so others on the network could read the key and your chats.</p>
      )}
    </main>
  );
}
