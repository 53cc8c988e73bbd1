import { ChevronDown, ChevronUp, RotateCw } from "lucide-react";
import { useState } from "react";
import { count, reveal } from "../app/format";
import { CopyButton, IconButton } from "../app/IconButton";
import { Notice, sentence } from "../app/Notice";
import { attempt, reasonOf } from "../app/session";
import type { MCPServer } from "../gateway/protocol.gen";
import { Row } from "../settings/rows";
import { servers } from "./api";
import { ServerDetails } from "./ServerDetails";

const states: Record<MCPServer["state"], string> = {
  idle: "Starts when needed",
  starting: "Starting…",
  running: "Running",
  failed: "Failed",
  needs_sign_in: "Needs you to sign in",
  disabled: "Switched off",
};

export function ServerRow({ server }: { server: MCPServer }) {
  const { name, state, problem, listed, tools = [], signInUrl } = server;
  const [open, setOpen] = useState(false);
  const [refusal, setRefusal] = useState("");
  const on = state !== "disabled";
  const signIn = () => {
    setRefusal("");
    servers.signIn(name).catch((error) => setRefusal(reasonOf(error)));
  };
  const note = (
    <>
      <span className={state === "failed" || state === "needs_sign_in" ? "warning" : undefined}>
        {problem ? reveal(sentence(problem)) : states[state]}
      </span>
      {listed && !problem && ` · ${count(tools.length, "tool")}`}
      <br />
      <code>{reveal(server.target)}</code>
    </>
  );
  return (
    <div>
      <Row label={reveal(name)} note={note}>
        {state === "needs_sign_in" && !signInUrl && (
          <button type="button" className="button small primary" onClick={signIn}>
            Sign in
          </button>
        )}
        {on && (
          <IconButton icon={RotateCw} label={`Restart ${name}`} onClick={() => attempt(() => servers.restart(name))} />
        )}
        <IconButton
          icon={open ? ChevronUp : ChevronDown}
          label={`Details of ${name}`}
          pressed={open}
          onClick={() => setOpen(!open)}
        />
        <input
          type="checkbox"
          role="switch"
          className="switch"
          aria-label={name}
          aria-checked={on}
          checked={on}
          onChange={() => attempt(() => servers.change(name, { enabled: !on }))}
        />
      </Row>
      {signInUrl && (
        <Row label="Finish signing in, in your browser" note="If no page has opened, copy its address.">
          <CopyButton label="Copy the sign-in page’s address" text={() => signInUrl} />
          <button type="button" className="button small" onClick={() => attempt(() => servers.signOut(name))}>
            Cancel
          </button>
        </Row>
      )}
      {refusal && state === "needs_sign_in" && (
        <div className="opened">
          <Notice tone="error">{refusal}</Notice>
        </div>
      )}
      {open && <ServerDetails server={server} />}
    </div>
  );
}
