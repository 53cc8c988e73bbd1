import "./tool.css";
import { Ban, Check, ChevronRight, CircleDashed, LoaderCircle, X } from "lucide-react";
import { memo, useState } from "react";
import { useSession } from "../app/session";
import type { ToolCall, ToolResult } from "../gateway/protocol.gen";
import { Arguments } from "./Arguments";
import { Diff } from "./Diff";
import { argumentsOf, type CallItem } from "./items";

const labels: Record<string, string> = {
  bash: "Run",
  read_file: "Read",
  write_file: "Write",
  edit_file: "Edit",
  multi_edit: "Edit",
  move_files: "Move",
  find_files: "Find",
  search_files: "Search",
  find_tools: "Find tools",
  file_undo: "Undo",
  file_operation_history: "List changes",
  clarify: "Ask",
  complete: "Finish",
  todo: "Checklist",
  detect_pii: "Look for personal data",
  redact_file: "Redact",
  share_artifact: "Share",
  artifact_create: "Make",
  artifact_revise: "Revise",
  artifact_inspect: "Inspect",
  artifact_adopt: "Keep a revision",
  artifact_history: "List revisions",
  artifact_restore: "Restore",
  run_subagent: "Sub-agent",
  read_subagent: "Read a sub-agent",
  session_search: "Search earlier chats",
  skill_search: "Find skills",
  skill_draft: "Draft a skill",
  web_search: "Search the web",
  web_fetch: "Read a page",
  browser_open: "Browse",
  browser_act: "In the browser",
  browser_observe: "Look at the page",
  browser_extract: "Take from the page",
  browser_close: "Close the browser",
};

/** The arguments that say what a call is about, in order of preference. */
const subjects = [
  "command",
  "pattern",
  "path",
  "query",
  "url",
  "question",
  "target",
  "name",
  "message",
  "text",
  "old",
  "task",
  "code",
  "action",
];

export function labelOf({ name }: ToolCall): string | undefined {
  return Object.hasOwn(labels, name)
    ? labels[name]
    : name.charAt(0).toUpperCase() + name.slice(1).replace("__", ": ").replaceAll("_", " ");
}

/** Stands for the result of a step that its sub-agent never finished. */
const cutShort: ToolResult = { callId: "", status: "error", content: "", summary: "not finished" };

export const ToolCard = memo(({ call, intent, result, steps }: Omit<CallItem, "kind">) => {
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
        <code>{subjects.map((name) => values.get(name)).find(Boolean)}</code>
        {intent?.allowed && intent.sandbox === "none" && <span className="warning">no sandbox</span>}
        {intent?.allowed && intent.network && intent.sandbox !== "none" && <span className="warning">network</span>}
        <span className="tool-summary">{summaryOf(result)}</span>
        <ChevronRight className="chevron" />
      </button>
      {steps && steps.length > 0 && (
        <div className="tool-steps">
          {steps.map((step) => (
            <ToolCard
              key={step.call.id}
              call={step.call}
              intent={step.intent}
              result={step.result ?? (result && cutShort)}
            />
          ))}
        </div>
      )}
      {open && (
        <div className="tool-body">
          {command && !streaming && <pre className="command">{command}</pre>}
          {!command && !result?.diff && values.size > 0 && <Arguments call={call} />}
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
