import { useCallback, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { CopyButton } from "../app/IconButton";
import { Notice } from "../app/Notice";
import { attempt, gateway } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { WebhookAccess as Access, WebhookSecret } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";

export function WebhookAccess({ id }: { id: string }) {
  const { value: access, problem } = useFetched(
    useCallback(() => gateway.call<Access>("GET", `/api/webhooks/${id}`), [id]),
    "settings",
  );
  return (
    <Section title="How to call it" note="Send a POST that is signed as GitHub or Standard Webhooks do it.">
      {problem && <Notice tone="error">{problem}</Notice>}
      <Row label="Address" note={access ? <code>{access.url}</code> : "…"}>
        {access && <CopyButton label="Copy the address" text={() => access.url} />}
      </Row>
      <Secret id={id} />
      {access && (
        <Row label="Try it in a terminal" note={<code className="script">{access.example}</code>}>
          <CopyButton label="Copy the example" text={() => access.example} />
        </Row>
      )}
    </Section>
  );
}

/** The page holds the secret only while it is shown. */
function Secret({ id }: { id: string }) {
  const [shown, setShown] = useState(false);
  const ask = useCallback(
    async (method: string) => (await gateway.call<WebhookSecret>(method, `/api/webhooks/${id}/secret`)).secret,
    [id],
  );
  const {
    value: secret,
    problem,
    reload,
  } = useFetched(
    useCallback(async () => (shown ? ask("GET") : undefined), [shown, ask]),
    "automations",
  );
  const rotate = async () => {
    if (await attempt(() => ask("POST"))) setShown(true);
    reload();
  };
  return (
    <Row label="Secret" note={problem ?? (secret ? <code>{secret}</code> : "Whoever has it can start a run.")}>
      <span className="actions">
        <button type="button" className="button small" onClick={() => setShown(!shown)}>
          {shown ? "Hide" : "Show"}
        </button>
        <ConfirmButton label="Rotate" confirm="Refuse the old one from now on" run={rotate} />
        <CopyButton label="Copy the secret" text={() => ask("GET")} />
      </span>
    </Row>
  );
}
