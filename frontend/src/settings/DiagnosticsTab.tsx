import { CircleAlert, CircleCheck, CircleMinus } from "lucide-react";
import { useState } from "react";
import { withTilde } from "../app/format";
import { CopyButton } from "../app/IconButton";
import { Notice, sentence } from "../app/Notice";
import { gateway, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Check, Diagnostics } from "../gateway/protocol.gen";
import { Section } from "./rows";

const fetchDiagnostics = () => gateway.diagnostics();

export function DiagnosticsTab() {
  const home = useSession((session) => session.status?.home);
  const { value, problem, reload } = useFetched(fetchDiagnostics, "settings");
  const [stale, setStale] = useState<Diagnostics>();
  if (problem)
    return (
      <Notice tone="error" action={{ label: "Check again", run: reload }}>
        {problem}
      </Notice>
    );
  if (!value) return <p className="muted">Checking…</p>;
  const rows = (optional: boolean) =>
    value.checks
      .filter((check) => !!check.optional === optional)
      .map((check) => <CheckRow key={check.name} check={check} home={home} />);
  const report = () =>
    withTilde(value.checks.map(({ name, ok, detail }) => `${ok ? "✓" : "✗"} ${name}: ${detail}`).join("\n"), home);
  return (
    <>
      <Section title="OSagent">{rows(false)}</Section>
      <Section title="Optional programs" note="Only some tasks need these.">
        {rows(true)}
      </Section>
      <div className="actions">
        <button
          type="button"
          className="button"
          onClick={() => {
            setStale(value);
            reload();
          }}
        >
          {stale === value ? "Checking…" : "Check again"}
        </button>
        <CopyButton label="Copy the report" text={report} />
      </div>
    </>
  );
}

function CheckRow({ check: { name, ok, optional, detail, fix }, home }: { check: Check; home?: string }) {
  const [Icon, state, tone] = ok
    ? [CircleCheck, "Fine", "good"]
    : optional
      ? [CircleMinus, "Not found", "muted"]
      : [CircleAlert, "Needs attention", "warning"];
  return (
    <div className="setting check">
      <Icon className={tone} role="img" aria-label={state} />
      <div>
        <span>{name}</span>
        <p>{withTilde(detail, home)}</p>
        {fix && <p className="fix">{sentence(withTilde(fix, home))}</p>}
      </div>
    </div>
  );
}
