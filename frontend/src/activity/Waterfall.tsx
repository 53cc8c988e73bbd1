import { CircleHelp, Sparkles, Wrench } from "lucide-react";
import { useState } from "react";
import { reveal } from "../app/format";
import type { Span } from "../gateway/protocol.gen";
import { Facts, Verbatim } from "./Facts";
import { ModelCallDetails } from "./ModelCallDetails";
import { duration, isTrouble, purposes } from "./words";

const icons = { model: Sparkles, tool: Wrench, question: CircleHelp };

export function Waterfall({ spans }: { spans: Span[] }) {
  const whole = spans.reduce((end, span) => Math.max(end, span.startMs + span.durationMs), 1);
  return (
    <section className="group waterfall" aria-label="Waterfall">
      {spans.map((span) => (
        <Step
          key={`${span.kind} ${span.call?.id ?? span.label} ${span.startMs} ${span.arguments}`}
          span={span}
          whole={whole}
        />
      ))}
      {spans.length === 0 && <p className="setting muted">It has called no model and no tool.</p>}
    </section>
  );
}

function Step({ span, whole }: { span: Span; whole: number }) {
  const [open, setOpen] = useState(false);
  const { kind, call, status, startMs, durationMs } = span;
  const Icon = icons[kind as keyof typeof icons];
  const label = !call || ["chat", "subagent"].includes(call.purpose) ? span.label : purposes[call.purpose];
  const percent = (ms: number, of: number) => `${(100 * ms) / Math.max(of, 1)}%`;
  return (
    <details className="unfolding" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className={span.nested ? "nested" : undefined}>
        <span className="name">
          <Icon role="img" aria-label={kind} />
          <bdi>{reveal(label ?? "")}</bdi>
          {call?.cacheMiss && <small className="muted">cache miss</small>}
          {status !== "ok" && <small className={isTrouble(status) ? "warning" : "muted"}>{status}</small>}
        </span>
        <span className="track">
          <span className={`bar ${kind}`} style={{ left: percent(startMs, whole), width: percent(durationMs, whole) }}>
            {call && <span style={{ width: percent(call.waitMs, durationMs) }} />}
          </span>
        </span>
        <small className="muted">{status === "open" ? "…" : duration(durationMs)}</small>
      </summary>
      {open && (
        <div className="unfolded">
          {call ? <ModelCallDetails call={call} error={span.detail} /> : <Other span={span} />}
        </div>
      )}
    </details>
  );
}

function Other({ span: { kind, label, status, decidedBy, detail, arguments: given } }: { span: Span }) {
  const asked = kind === "question";
  return (
    <>
      <Facts
        of={asked ? { Asked: label, Answer: [status, detail].filter(Boolean).join(": ") } : { "Decided by": decidedBy }}
      />
      {given && <Verbatim label="Arguments" text={given} />}
      {!asked && detail && <Verbatim label="Result" text={detail} />}
    </>
  );
}
