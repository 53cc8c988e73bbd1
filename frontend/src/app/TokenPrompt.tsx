import { useState } from "react";
import { submitToken } from "./connection";
import { Problem } from "./Problem";

/** Shown in a browser, which has no other way to prove that it is the user's. */
export function TokenPrompt() {
  const [token, setToken] = useState("");
  return (
    <main className="token">
      <h1>Connect to OSagent</h1>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submitToken(token);
        }}
      >
        <p>
          Paste the token from <code>.gateway.json</code> in OSagent’s data folder, usually <code>~/.osagent</code>.
        </p>
        <div className="fields">
          <label>
            Token
            <input type="password" value={token} onChange={(event) => setToken(event.target.value)} />
          </label>
          <button type="submit" className="button primary" disabled={!token.trim()}>
            Connect
          </button>
        </div>
      </form>
      <Problem />
    </main>
  );
}
