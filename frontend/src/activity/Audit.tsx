import { useCallback, useDeferredValue, useState } from "react";
import { reveal, when } from "../app/format";
import { useFetched } from "../app/useFetched";
import type { AuditRecord } from "../gateway/protocol.gen";
import { showPage } from "../main/navigation";
import { activity } from "./api";
import { Facts, Verbatim } from "./Facts";
import { Listing } from "./Listing";
import { dotted, duration, isTrouble } from "./words";

const kinds = {
  "": "All calls",
  "is:denied": "Denied",
  "is:failed": "Failed",
  "is:irreversible": "Cannot be undone",
  "is:network": "Used the network",
};

export function Audit() {
  const [typed, setTyped] = useState("");
  const [kind, setKind] = useState("");
  const [limit, setLimit] = useState(30);
  const query = useDeferredValue(`${typed} ${kind}`.trim());
  const fetched = useFetched(
    useCallback(() => activity.audit(query, limit), [query, limit]),
    "chats",
  );
  return (
    <>
      <div className="audit-search">
        <input
          type="search"
          aria-label="Search the audit log"
          placeholder="A command, a file, a host…"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <select aria-label="Which calls" value={kind} onChange={({ target }) => setKind(target.value)}>
          {Object.entries(kinds).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      </div>
      <Listing
        {...fetched}
        none={query ? "No call fits." : "No tool has been called yet."}
        limit={limit}
        setLimit={setLimit}
      >
        {(record) => <Entry key={record.id} record={record} />}
      </Listing>
    </>
  );
}

function Entry({ record: { intent, outcome, label, time, chatTitle, run } }: { record: AuditRecord }) {
  const status = !intent.allowed ? "denied" : !outcome ? "unfinished" : outcome.succeeded ? "ok" : "failed";
  return (
    <details className="unfolding">
      <summary className="setting line">
        <span className="words">
          <code>{reveal(label)}</code>
          <small>{dotted(when(time), reveal(chatTitle))}</small>
        </span>
        <small className={isTrouble(status) ? "warning" : "muted"}>{status}</small>
      </summary>
      <div className="unfolded">
        <Facts
          of={{
            Risk: intent.risk,
            "Decided by": intent.decidedBy,
            Sandbox: intent.sandbox && dotted(intent.sandbox, intent.network ? "with the network" : "no network"),
            Reads: intent.reads?.join("\n"),
            Writes: intent.writes?.join("\n"),
            Hosts: intent.hosts?.join(", "),
            "Cannot be undone": intent.allowed ? intent.irreversible?.join("\n") : "",
            Outcome: outcome && dotted(duration(outcome.durationMs), outcome.summary, outcome.problem),
          }}
        />
        <Verbatim label="Arguments" text={intent.call.arguments} />
        <button type="button" className="button small" onClick={() => showPage(`activity/${run}`)}>
          Show its run
        </button>
      </div>
    </details>
  );
}
