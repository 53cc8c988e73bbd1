import { Ban, Check, ChevronRight, CircleDashed, LoaderCircle, X } from "lucide-react";
import { memo, useState } from "react";
import { useSession } from "../app/session";
import type { ToolCall, ToolResult } from "../gateway/protocol.gen";
import { argumentsOf, type CallItem } from "./items";

const labels: Record<string, string> = { bash: "Run", read_file: "Read", write_file: "Write", edit_file: "Edit" };

const labelOf = (call: ToolCall) => (Object.hasOwn(labels, call.name) ? labels[call.name] : call.name);

export const ToolCard = memo(({ call, intent, result }: Omit<CallItem, "kind">) => {
  const liveOutput = useSession((session) => session.chat.live.output?.[call.id]);
  // Until the user decides, a card is open only while its output streams.
  const [chosen, setChosen] = useState<boolean>();
  const streaming = !result && typeof liveOutput === "string";
  const open = chosen ?? streaming;
  const values = argumentsOf(call);
  const command = values.get("command");
  const output = streaming ? withoutEscapes(liveOutput) : result?.text;

  return (
    <div className={`tool ${result?.status ?? ""}`}>
      <button type="button" className="tool-line" aria-expanded={open} onClick={() => setChosen(!open)}>
        <StatusIcon running={intent?.allowed === true} result={result} />
        <strong>{labelOf(call)}</strong>
        <code>{command ?? values.get("path")}</code>
        {intent?.allowed && intent.sandbox === "none" && <span className="warning">no sandbox</span>}
        <span className="tool-summary">{summaryOf(result)}</span>
        <ChevronRight className="chevron" />
      </button>
      {open && (
        <div className="tool-body">
          {command && !streaming && <pre className="command">{command}</pre>}
          {result?.diff && <Diff diff={result.diff} />}
          {output && <pre className={streaming ? "tail" : ""}>{output}</pre>}
          {!output && !result?.diff && <p>{result ? "No output." : "No output yet."}</p>}
        </div>
      )}
    </div>
  );
});

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches terminal colour codes
const withoutEscapes = (output: string) => output.replace(/\x1b\[[0-9;?]*[A-Za-z]/g, "").trimEnd();

function summaryOf(result?: ToolResult): string {
  if (result?.status === "blocked") return "not run";
  return result?.summary ?? (result?.status === "error" ? "failed" : "");
}

function StatusIcon({ running, result }: { running: boolean; result?: ToolResult }) {
  switch (result?.status) {
    case "ok":
      return <Check role="img" aria-label="Done" />;
    case "error":
      return <X role="img" aria-label="Failed" />;
    case "blocked":
      return <Ban role="img" aria-label="Not run" />;
    default:
      return running ? (
        <LoaderCircle className="spinning" role="img" aria-label="Running" />
      ) : (
        <CircleDashed role="img" aria-label="Waiting" />
      );
  }
}

const lineKinds: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk", "\\": "hunk" };

function Diff({ diff }: { diff: string }) {
  const lines = diff.trimEnd().split("\n").slice(2); // after the two file names
  return (
    <pre className="diff">
      {lines.map((line, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a diff never changes
        <span key={i} className={lineKinds[line.charAt(0)]}>
          {line}
        </span>
      ))}
    </pre>
  );
}
