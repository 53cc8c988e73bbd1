// Generated from backend/protocol by `go run ./build generate`. Do not edit.

export type ChatEvent =
  | {
      type: "snapshot";
      data: Snapshot;
    }
  | {
      type: "entry";
      data: Entry;
    }
  | {
      type: "text_delta";
      data: TextDelta;
    }
  | {
      type: "reasoning_delta";
      data: ReasoningDelta;
    }
  | {
      type: "tool_output_delta";
      data: OutputDelta;
    }
  | {
      type: "activity";
      data: Activity;
    }
  | {
      type: "retry";
      data: Retry;
    }
  | {
      type: "context:update";
      data: ContextUse;
    };
export type LogRecord =
  | {
      type: "run_started";
      data: RunStarted;
    }
  | {
      type: "user";
      data: UserMessage;
    }
  | {
      type: "reply";
      data: Reply;
    }
  | {
      type: "intent";
      data: Intent;
    }
  | {
      type: "outcome";
      data: Outcome;
    }
  | {
      type: "result";
      data: ToolResult;
    }
  | {
      type: "question";
      data: Question;
    }
  | {
      type: "answer";
      data: Answer;
    }
  | {
      type: "compaction";
      data: Compaction;
    }
  | {
      type: "run_ended";
      data: RunEnded;
    };

export interface Activity {
  text: string;
}
export interface Answer {
  questionId: string;
  approved: boolean;
  reason?: string;
}
export interface Chat {
  id: string;
  title: string;
  workspace: string;
  state: "idle" | "running" | "waiting";
  updatedAt: string;
}
export interface Snapshot {
  chat: Chat;
  entries?: Entry[];
  live: Live;
}
export interface Entry {
  seq: number;
  parent: number;
  run: string;
  time: string;
  body: LogRecord;
}
export interface RunStarted {
  origin: string;
  parentRun?: string;
  model: string;
}
export interface UserMessage {
  text: string;
  attachments?: string[];
  context?: string;
}
export interface Reply {
  text: string;
  reasoning?: string;
  calls?: ToolCall[];
  opaque?: unknown;
  usage?: Usage;
  partial?: boolean;
}
export interface ToolCall {
  id: string;
  name: string;
  arguments: string;
}
export interface Usage {
  promptTokens: number;
  cachedTokens: number;
  completionTokens: number;
  reasoningTokens: number;
}
export interface Intent {
  call: ToolCall;
  risk: string;
  reads?: string[];
  writes?: string[];
  hosts?: string[];
  allowed: boolean;
  decidedBy: string;
  sandbox?: string;
  network?: boolean;
}
export interface Outcome {
  callId: string;
  succeeded: boolean;
  durationMs: number;
}
export interface ToolResult {
  callId: string;
  status: "ok" | "error" | "blocked";
  content: string;
  summary?: string;
  text?: string;
  diff?: string;
}
export interface Question {
  id: string;
  kind: "approval" | "tool_limit";
  reason: string;
  call?: ToolCall;
}
export interface Compaction {
  history: unknown;
}
export interface RunEnded {
  status: "finished" | "stopped" | "failed" | "interrupted";
  error?: string;
}
export interface Live {
  text: string;
  reasoning: string;
  output?: {
    [k: string]: string;
  };
  activity: string;
}
export interface TextDelta {
  delta: string;
}
export interface ReasoningDelta {
  delta: string;
}
export interface OutputDelta {
  callId: string;
  delta: string;
}
export interface Retry {
  text: string;
}
export interface ContextUse {
  usedTokens: number;
  maxTokens: number;
  percent: number;
}
export interface Failure {
  error: string;
}
export interface Message {
  text: string;
  attachments?: string[];
}
export interface ModelChoice {
  file?: string;
  url?: string;
  name?: string;
  apiKey?: string;
}
export interface NewChat {
  workspace?: string;
}
export interface Started {
  run: string;
}
export interface Status {
  model: string;
  modelProblem?: string;
  remoteHost?: string;
  modelFiles?: string[];
  configProblem?: string;
  sandboxProblem?: string;
  hotkeyProblem?: string;
}
