import { useCallback, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { count, size, when } from "../app/format";
import { CopyButton } from "../app/IconButton";
import { attempt } from "../app/session";
import { useFetched } from "../app/useFetched";
import { useFew } from "../app/useFew";
import type { SentRequest } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";
import { privacy } from "./api";
import { Marked } from "./Marked";

export function Sent() {
  const { value: sent, problem, reload } = useFetched(privacy.sent, "chats");
  const [few, more] = useFew(sent ?? []);
  const none = sent ? "Nothing yet. Each request that passes the filter is listed here." : "Loading…";
  return (
    <Section title="What was sent" note="The latest filtered requests, as they left this computer.">
      {few.map((request) => (
        <Request key={request.id} request={request} />
      ))}
      {more}
      {problem || !sent?.length ? (
        <p className="setting muted">{problem ?? none}</p>
      ) : (
        <Row label={`${count(sent.length, "request")} kept`}>
          <ConfirmButton label="Clear" confirm="Delete them" run={() => attempt(() => privacy.clear().then(reload))} />
        </Row>
      )}
    </Section>
  );
}

function Request({ request: { id, chatTitle, url, time, bytes, hidden } }: { request: SentRequest }) {
  const [open, setOpen] = useState(false);
  return (
    <details className="revision" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {chatTitle ?? "Learning or embeddings"}{" "}
        <span className="muted">
          {new URL(url).host} · {hidden} hidden · {size(bytes)} · {when(time)}
        </span>
      </summary>
      {open && <Body id={id} />}
    </details>
  );
}

/** Indents a request, with its line breaks shown as such, and the tools, which never change, last. */
function laidOut(body: string): string {
  const { tools, ...rest }: Record<string, unknown> = JSON.parse(body);
  return JSON.stringify({ ...rest, tools }, undefined, 1).replace(/\\./g, (escaped) =>
    escaped === "\\n" ? "\n" : escaped,
  );
}

function Body({ id }: { id: number }) {
  const { value: request, problem } = useFetched(useCallback(() => privacy.request(id), [id]));
  const [exact, setExact] = useState(false);
  if (!request) return <p className="muted">{problem ?? "Loading…"}</p>;
  return (
    <div className="request">
      <div className="actions">
        <button type="button" className="button small" onClick={() => setExact(!exact)}>
          {exact ? "Lay it out" : "Show the exact bytes"}
        </button>
        <CopyButton label="Copy the request" text={() => request.text} />
      </div>
      <Marked label="The request" text={exact ? request.text : laidOut(request.text)} hidden={request.hidden} />
    </div>
  );
}
