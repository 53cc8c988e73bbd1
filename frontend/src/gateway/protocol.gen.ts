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
    }
  | {
      type: "jobs";
      data: Jobs;
    }
  | {
      type: "queue";
      data: Queue;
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
      type: "reading";
      data: Reading;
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
      type: "notice";
      data: Notice;
    }
  | {
      type: "remembered";
      data: Remembered;
    }
  | {
      type: "subagent";
      data: SubagentStep;
    }
  | {
      type: "receipt";
      data: Receipt;
    }
  | {
      type: "run_ended";
      data: RunEnded;
    };

export interface About {
  version: string;
  installed?: string;
  folder: string;
  data: string;
  location?: string;
  advice?: string;
}
export interface Activity {
  text: string;
}
export interface Agent {
  name: string;
  profile: AgentProfile;
  path: string;
  text: string;
  model?: string;
  remoteHost?: string;
  filtered?: boolean;
  problem?: string;
}
export interface AgentProfile {
  description?: string;
  persona?: string;
  task?: string;
  provider?: string;
  model?: string;
  tools?: string[];
  skills?: string[];
  policy?: string;
  maxToolCalls?: number;
  contextWindowSize?: number;
  memory?: string;
}
export interface AgentEdit {
  base: string;
  text?: string;
  profile?: AgentProfile;
}
export interface AgentImport {
  text?: string;
  path?: string;
  name?: string;
}
export interface Answer {
  questionId: string;
  approved: boolean;
  scope?: "once" | "chat" | "always";
  reason?: string;
  text?: string;
}
export interface Artifact {
  id: string;
  name: string;
  title?: string;
  bytes: number;
  source: string;
  revision?: number;
  change?: string;
}
export interface ArtifactHistory {
  revisions: {
    artifact: Artifact;
    time: string;
  }[];
  current?: number;
  missing?: boolean;
}
export interface AuditRecord {
  id: number;
  time: string;
  chat: string;
  chatTitle: string;
  run: string;
  label: string;
  intent: Intent;
  outcome?: Outcome;
}
export interface Intent {
  call: ToolCall;
  risk: string;
  reads?: string[];
  writes?: string[];
  hosts?: string[];
  permissions?: Permission[];
  irreversible?: string[];
  allowed: boolean;
  decidedBy: string;
  sandbox?: string;
  network?: boolean;
}
export interface ToolCall {
  id: string;
  name: string;
  arguments: string;
}
export interface Permission {
  kind: string;
  subject?: string;
  folder?: string;
}
export interface Outcome {
  callId: string;
  succeeded: boolean;
  durationMs: number;
  summary?: string;
  problem?: string;
}
export interface Automation {
  id: string;
  plan: AutomationPlan;
  paused?: boolean;
  trigger: string;
  allows?: string[];
  next?: NextRun[];
  problem?: string;
  last?: AutomationRun;
}
export interface AutomationPlan {
  name: string;
  prompt: string;
  agent?: string;
  workspace?: string;
  confineReads?: boolean;
  schedule?: Schedule;
  watch?: FolderWatch;
  webhook?: Webhook;
  grants?: Permission[];
  overlap?: string;
  retries?: null | number;
  maxMinutes?: number;
  maxToolCalls?: number;
  quiet?: boolean;
}
export interface Schedule {
  when?: string;
  at?: string;
  everySeconds?: number;
  cron?: string;
  hours?: null | {
    from: number;
    to: number;
  };
  zone?: string;
  missed?: string;
  heartbeat?: boolean;
}
export interface FolderWatch {
  folder: string;
  patterns?: string[];
  ignore?: string[];
  subfolders?: boolean;
}
export interface Webhook {
  perMinute?: number;
  maxKB?: number;
}
export interface NextRun {
  time: string;
  words: string;
}
export interface AutomationRun {
  id: number;
  automation: string;
  due: string;
  cause: string;
  state: string;
  note?: string;
  chat?: string;
  run?: string;
  changed?: number;
  attempt: number;
  retried?: boolean;
  times: number;
  uneventful?: boolean;
  ended?: string;
}
export interface Backup {
  path: string;
  files: number;
  bytes: number;
  skipped?: string[];
}
export interface BackupRequest {
  path: string;
  noUndo?: boolean;
  replace?: boolean;
}
export interface BackupWork {
  suggestedPath: string;
  restoring?: boolean;
  working?: boolean;
  doneBytes?: number;
  totalBytes?: number;
  made?: Backup;
  staged?: StagedBackup;
  problem?: string;
}
export interface StagedBackup {
  time: string;
  version: string;
  contents: string;
  steps?: string[];
  aside?: string;
}
export interface Browser {
  path?: string;
  problem?: string;
  downloaded?: boolean;
  doneBytes?: number;
  totalBytes?: number;
  sites?: string[];
}
export interface Change {
  topic: string;
  chat?: Chat;
  ended?: RunEnded;
  text?: string;
  run?: string;
  origin?: string;
  changed?: number;
}
export interface Chat {
  id: string;
  title: string;
  workspace: string;
  confineReads?: boolean;
  agent?: string;
  memoryOf?: string;
  origin: string;
  automation?: string;
  state: "idle" | "running" | "waiting";
  updatedAt: string;
  pinned?: boolean;
  archived?: boolean;
  match?: string;
}
export interface RunEnded {
  status: "finished" | "partial" | "stopped" | "failed" | "interrupted";
  error?: string;
}
export interface Changes {
  files?: FileChange[];
  total: number;
  undone: number;
  operations?: Operation[];
  notCovered?: Excepted[];
  heldBytes: number;
}
export interface FileChange {
  path: string;
  kind: "added" | "modified" | "deleted" | "moved";
  from?: string;
  folder?: boolean;
  items?: number;
  undone?: boolean;
  unattributed?: boolean;
  refused?: boolean;
  replaced?: boolean;
}
export interface Operation {
  id: number;
  chat: string;
  run: string;
  callId?: string;
  label: string;
  time: string;
  paths: number;
  undone: number;
}
export interface Excepted {
  path: string;
  reason: string;
  forcible?: boolean;
}
export interface Channel {
  id: string;
  settings: ChannelSettings;
  bot: string;
  link?: string;
  state: string;
  problem?: string;
  accounts?: ChannelAccount[];
  pairingUntil?: string;
  pairingSpoilt?: boolean;
}
export interface ChannelSettings {
  service: string;
  name?: string;
  server?: string;
  agent?: string;
  readAnywhere?: boolean;
  memory?: boolean;
  localApprovals?: boolean;
}
export interface ChannelAccount {
  id: string;
  name: string;
  paired: string;
  chat?: string;
  problem?: string;
}
export interface ChannelDraft {
  settings: ChannelSettings;
  token?: string;
}
export interface ChannelService {
  id: string;
  name: string;
  server: string;
  steps: string[];
}
export interface ChatChange {
  title?: null | string;
  pinned?: null | boolean;
  archived?: null | boolean;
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
  agent?: string;
  agentRevision?: number;
}
export interface UserMessage {
  text: string;
  attachments?: string[];
  images?: Image[];
  pinned?: string;
  recalled?: string;
  context?: string;
  notes?: string;
  preface?: string;
  event?: string;
  skill?: InvokedSkill;
}
export interface Image {
  name: string;
  width: number;
  height: number;
}
export interface InvokedSkill {
  name: string;
  text: string;
}
export interface Reading {
  message: number;
  path: string;
  method: string;
  text: string;
}
export interface Reply {
  text: string;
  reasoning?: string;
  calls?: ToolCall[];
  opaque?: unknown;
  usage?: Usage;
  window?: number;
  tokensPerSecond?: number;
  waitMs?: number;
  durationMs?: number;
  partial?: boolean;
  automatic?: boolean;
}
export interface Usage {
  promptTokens: number;
  cachedTokens: number;
  completionTokens: number;
  reasoningTokens: number;
  costUsd?: null | number;
}
export interface ToolResult {
  callId: string;
  status: "ok" | "error" | "blocked";
  content: string;
  images?: Image[];
  summary?: string;
  text?: string;
  diff?: string;
  artifact?: Artifact;
  sources?: Source[];
  links?: string[];
}
export interface Source {
  path: string;
  place?: string;
  page?: number;
  heading?: string;
  url?: string;
}
export interface Question {
  id: string;
  kind: "approval" | "limit" | "clarify";
  reason: string;
  call?: ToolCall;
  diff?: string;
  preview?: string;
  choices?: Choice[];
}
export interface Choice {
  scope: "once" | "chat" | "always";
  grants?: Permission[];
  covers?: string;
}
export interface Compaction {
  history: unknown;
  images?: Image[][];
}
export interface Notice {
  text: string;
}
export interface Remembered {
  text: string;
  revision?: number;
  fact?: number;
  suggested?: boolean;
}
export interface SubagentStep {
  callId: string;
  start?: null | {
    number: number;
    agent?: string;
    model: string;
    message: UserMessage;
  };
  reply?: Reply;
  result?: ToolResult;
  compaction?: Compaction;
}
export interface Receipt {
  changes: Changes;
  failed?: FailedCall[];
  hosts?: string[];
  network?: boolean;
  tookBack?: string[];
  remembered?: Remembered[];
  irreversible?: string[];
  shortfalls?: string[];
  citations?: Citation[];
}
export interface FailedCall {
  callId: string;
  label: string;
  summary: string;
}
export interface Citation {
  source: Source;
  named?: boolean;
}
export interface Live {
  text: string;
  reasoning: string;
  output?: {
    [k: string]: string;
  };
  activity: string;
  jobs?: Job[];
  queued?: Message[];
}
export interface Job {
  id: number;
  command: string;
}
export interface Message {
  text: string;
  attachments?: string[];
  replaces?: number;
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
export interface Jobs {
  running?: Job[];
}
export interface Queue {
  messages?: Message[];
}
export interface Check {
  name: string;
  ok: boolean;
  optional?: boolean;
  detail: string;
  fix?: string;
}
export interface Comparison {
  model: string;
  steps: {
    verdict: string;
    recorded: PromptPart;
    other: PromptPart;
    error?: string;
    recordedMs: number;
    otherMs: number;
  }[];
}
export interface PromptPart {
  role: string;
  text?: string;
  calls?: ToolCall[];
  images?: number;
}
export interface Connection {
  problem?: string;
  field?: string;
  url: string;
  model: string;
  api: string;
  models?: string[];
  findings?: string[];
  warnings?: string[];
}
export interface Destination {
  page?: string;
}
export interface Diagnostics {
  checks: Check[];
}
export interface Document {
  kind: string;
  pages?: number;
  sections?: {
    place?: string;
    headings?: null | string[];
    text: string;
    scanned?: boolean;
  }[];
  more?: boolean;
  notes?: string[];
}
export interface DocumentRequest {
  path: string;
  maxBytes?: number;
}
export interface Download {
  id: string;
  title: string;
  source?: string;
  model?: string;
  state: "downloading" | "verifying" | "paused" | "failed";
  doneBytes: number;
  totalBytes: number;
  error?: string;
}
export interface DownloadRequest {
  source?: string;
  installServer?: boolean;
  noVision?: boolean;
  use?: boolean;
}
export interface EmbeddingChoice {
  file?: string;
  download?: string;
  provider?: string;
  model?: string;
  sendTo?: string;
}
export interface Embeddings {
  model?: string;
  provider?: string;
  host?: string;
  done: number;
  passages: number;
  problem?: string;
  download?: Download;
  suggested: string;
  hub: string;
}
export interface Export {
  name: string;
  markdown: string;
}
export interface Fact {
  id: number;
  entity: string;
  predicate: string;
  object: string;
  source: string;
  chat?: string;
  chatTitle?: string;
  time: string;
  replaces?: string;
}
export interface FactEdit {
  entity: string;
  predicate: string;
  object: string;
}
export interface Failure {
  error: string;
}
export interface FileDiff {
  diff?: string;
  note?: string;
}
export interface FilteredText {
  text: string;
  hidden?: HiddenValue[];
}
export interface HiddenValue {
  placeholder: string;
  value: string;
}
export interface Found {
  passages?: Passage[];
  notes?: string[];
  askedOf?: string;
}
export interface Passage {
  source: Source;
  text: string;
  excerpt?: string;
}
export interface Grant {
  id: number;
  chat?: string;
  chatTitle?: string;
  permission: Permission;
  description: string;
  time: string;
}
export interface Hook {
  number: number;
  event: string;
  command: string;
  tools?: string[];
  timeoutSeconds: number;
  enabled: boolean;
  blocks: boolean;
  problem?: string;
  failure?: string;
}
export interface Inbox {
  items: InboxItem[];
  count: number;
}
export interface InboxItem {
  id: number;
  kind: string;
  label: string;
  title: string;
  times: number;
  time: string;
  note?: string;
  page: string;
  automation?: string;
  chat?: string;
  run?: string;
  changed?: number;
  question?: Question;
  seen?: boolean;
}
export interface Key {
  id: number;
  name: string;
  agent?: string;
  workspace?: string;
  approves?: boolean;
  perMinute?: number;
  hint: string;
  created: string;
  used?: string;
  secret?: string;
}
export interface Knowledge {
  folders?: KnowledgeFolder[];
  embeddings: Embeddings;
  problem?: string;
}
export interface KnowledgeFolder {
  path: string;
  scanned: boolean;
  files: number;
  waiting: number;
  unreadable: number;
  problem?: string;
}
export interface KnowledgeFile {
  path: string;
  kind?: string;
  pages?: number;
  passages: number;
  waiting?: boolean;
  problem?: string;
  note?: string;
}
export interface KnowledgeFiles {
  files?: KnowledgeFile[];
  total: number;
}
export interface Learnt {
  chats: number;
  facts: number;
  drafts: number;
}
export interface LocalModel {
  name: string;
  title: string;
  bytes: number;
  memoryBytes: number;
  fits: boolean;
  tokensPerSecond: number;
  contextSize?: number;
  recommended?: boolean;
  inUse?: boolean;
  problem?: string;
}
export interface Location {
  path: string;
  folder?: boolean;
}
export interface MCPAdded {
  names: string[];
  secrets: number;
  secretsIn?: string;
}
export interface MCPAddition {
  block: string;
  replace?: boolean;
}
export interface MCPChange {
  enabled?: null | boolean;
  policies?: {
    [k: string]: "ask" | "allow" | "off";
  };
}
export interface MCPLog {
  text: string;
}
export interface MCPServer {
  name: string;
  target: string;
  block: string;
  state: "idle" | "starting" | "running" | "failed" | "needs_sign_in" | "disabled";
  problem?: string;
  signInUrl?: string;
  signedIn?: boolean;
  listed: boolean;
  tools?: MCPTool[];
  policy: "ask" | "allow" | "off";
}
export interface MCPTool {
  name: string;
  calledAs: string;
  description: string;
  policy: "ask" | "allow" | "off";
  claimsReadOnly?: boolean;
  problem?: string;
}
export interface Machine {
  cpu: string;
  cores: number;
  memoryBytes: number;
  freeDiskBytes: number;
  gpu?: string;
  gpuBytes?: number;
}
export interface Memory {
  files: MemoryFile[];
  suggestions?: Fact[];
  unlearnt: number;
  notLearning?: string;
}
export interface MemoryFile {
  name: string;
  path: string;
  text: string;
  cap: number;
  problem?: string;
}
export interface ModelCall {
  id: number;
  time: string;
  purpose: string;
  model: string;
  server?: string;
  run?: string;
  status: string;
  attempts: number;
  waitMs: number;
  durationMs: number;
  usage: Usage;
  costSource?: string;
  cacheMiss?: string;
}
export interface ModelChoice {
  file?: string;
  provider?: string;
}
export interface ModelPrice {
  model: string;
  price: {
    input: number;
    output: number;
    cacheRead?: null | number;
  };
}
export interface Models {
  machine: Machine;
  server: string;
  serverRelease: string;
  hub: string;
  installed?: LocalModel[];
  catalogue?: LocalModel[];
  downloads?: Download[];
}
export interface NamedSpending {
  name: string;
  spending: Spending;
}
export interface Spending {
  calls: number;
  failed: number;
  promptTokens: number;
  cachedTokens: number;
  completionTokens: number;
  durationMs: number;
  costUsd: number;
  priced: number;
  unpriced: number;
  uncounted: number;
}
export interface Nearby {
  preset: string;
  title: string;
  url: string;
  models?: string[];
}
export interface NewChat {
  workspace?: string;
  confineReads?: boolean;
  agent?: string;
}
export interface NewGrant {
  folder: string;
}
export interface NewHook {
  event?: string;
  command: string;
  tools?: string[];
  timeoutSeconds?: number;
  observe?: boolean;
}
export interface NewUserTool {
  name?: string;
  python?: boolean;
  source?: string;
}
export interface PairingCode {
  code: string;
  until: string;
}
export interface PastRun {
  run: string;
  chat?: string;
  title: string;
  time: string;
}
export interface Preset {
  id: string;
  title: string;
  url: string;
  api: string;
  keyVariable?: string;
}
export interface Preview {
  kind: string;
  image?: string;
  charts?: string[];
  rows?: string[][];
  text?: string;
  note?: string;
}
export interface Prices {
  own?: ModelPrice[];
  listed: number;
  updated?: string;
  unpriced?: string[];
}
export interface Provider {
  name: string;
  preset: string;
  url: string;
  model: string;
  api: string;
  keyIn?: string;
  remoteHost?: string;
  inUse?: boolean;
}
export interface ProviderDraft {
  name?: string;
  replaces?: string;
  preset?: string;
  url?: string;
  model?: string;
  api?: string;
  apiKey?: string;
  forgetKey?: boolean;
  use?: boolean;
}
export interface Providers {
  presets: Preset[];
  providers?: Provider[];
}
export interface RecordedCall {
  parts: PromptPart[];
  repeated: number;
  body: string;
  reply: PromptPart;
  reasoning?: string;
}
export interface Replay {
  modelCalls: number;
  toolCalls: number;
  divergence?: null | {
    what: string;
    diff?: string;
  };
}
export interface Restored {
  files?: FileChange[];
  total: number;
  run?: string;
  resumed?: boolean;
  left?: Excepted[];
}
export interface Revision {
  id: number;
  subject: string;
  source: string;
  chat?: string;
  time: string;
  diff: string;
}
export interface RunActivity {
  run: RunSummary;
  spans: Span[];
}
export interface RunSummary {
  id: string;
  chat: string;
  title: string;
  origin: string;
  model?: string;
  time: string;
  state: string;
  error?: string;
  durationMs: number;
  toolCalls: number;
  spending: Spending;
}
export interface Span {
  kind: string;
  label: string;
  startMs: number;
  durationMs: number;
  status: string;
  nested?: boolean;
  arguments?: string;
  detail?: string;
  decidedBy?: string;
  call?: ModelCall;
}
export interface SchedulePreview {
  schedule: Schedule;
  trigger: string;
  next?: NextRun[];
}
export interface ScriptLanguage {
  name: string;
  program?: string;
  problem?: string;
}
export interface SearchChoice {
  provider: string;
  key?: string;
  url?: string;
}
export interface SearchProvider {
  id: string;
  title: string;
  note: string;
  keyVariable?: string;
  keyPage?: string;
  keyIn?: string;
  selfHosted?: boolean;
  url?: string;
}
export interface SearchSetup {
  provider: string;
  providers: SearchProvider[];
}
export interface Selection {
  run?: string;
  operation?: number;
  since?: number;
  path?: string;
  force?: boolean;
}
export interface SentRequest {
  id: number;
  chat?: string;
  chatTitle?: string;
  url: string;
  time: string;
  bytes: number;
  hidden: number;
}
export interface Settings {
  hotkey: string;
  "desktop.theme": string;
  "desktop.startAtLogin": boolean;
  "desktop.keepOverlayReady": boolean;
  "desktop.notifications": boolean;
  "update.location": string;
  "model.idleUnloadSeconds": number;
  "agent.thinking": boolean;
  "agent.reasoningEffort": string;
  "agent.contextWindowSize"?: null | number;
  "agent.maxToolCalls": number;
  "agent.maxCostUsd": number;
  "traces.enabled": boolean;
  "traces.keepDays": number;
  "activity.keepDays": number;
  "tools.policy": string;
  "tools.disabled"?: string[];
  "browser.visible": boolean;
  "memory.learn": string;
  "memory.userCap": number;
  "memory.notesCap": number;
  "skills.draft": boolean;
  "sandbox.enabled": boolean;
  "sandbox.allowNetwork": boolean;
  "sandbox.writablePaths"?: string[];
  "sandbox.confineReads": boolean;
  "undo.quotaMB": number;
  "undo.keepDays": number;
  "privacy.filter": string;
  "privacy.skip"?: string[];
  "privacy.words"?: string[];
  "privacy.patterns"?: string[];
  "privacy.allow"?: string[];
  "privacy.sendImages": boolean;
  "documents.maxFileMB": number;
  "documents.promptTokens": number;
  "documents.summaryParts": number;
  "documents.scannedPages": number;
}
export interface SignIn {
  accessKey: string;
}
export interface SignedIn {
  token: string;
}
export interface Skill {
  name: string;
  description: string;
  tags?: string[];
  path: string;
  enabled: boolean;
  problem?: string;
  uses: number;
  succeeded: number;
  failed: number;
  unhelpful?: boolean;
}
export interface SkillChange {
  enabled?: null | boolean;
  keep?: boolean;
}
export interface SkillDraft {
  id: string;
  name: string;
  description: string;
  origin: string;
  chat?: string;
  time: string;
  text: string;
  folder: string;
  files?: string[];
  replaces?: boolean;
  base?: string;
  diff?: string;
  problem?: string;
}
export interface SkillText {
  text: string;
}
export interface Started {
  run: string;
  queued?: boolean;
}
export interface Status {
  model: string;
  modelState?: string;
  modelProblem?: string;
  remoteHost?: string;
  filtered?: boolean;
  modelFiles?: string[];
  configProblem?: string;
  dataNotice?: string;
  justRestored?: boolean;
  sandboxProblem?: string;
  sandboxLimits?: string;
  home?: string;
  folders?: string[];
  hotkeyProblem?: string;
  noDisplay?: boolean;
}
export interface Summary {
  chat: string;
  title: string;
  text: string;
  time: string;
}
export interface TableQuery {
  path: string;
  sql?: string;
  decimal?: string;
  dates?: string;
  header?: number;
  limit?: number;
}
export interface TableResult {
  description?: string;
  columns?: string[];
  rows?: (null | string)[][];
  more?: boolean;
  notes?: string[];
}
export interface TextEdit {
  base: string;
  text: string;
}
export interface ToolInfo {
  name: string;
  group: string;
  description: string;
  risk: string;
  enabled: boolean;
  offered: boolean;
  policy: string;
  unavailable?: string;
}
export interface TraceExport {
  text: string;
  chats: number;
}
export interface TraceStats {
  chats: number;
  turns: number;
  finished: number;
  bytes: number;
  first?: string;
  last?: string;
  medianMs: number;
  models: {
    [k: string]: number;
  };
  tools: {
    [k: string]: number;
  };
  toolFails: number;
  unreadable: number;
}
export interface UndoUsage {
  copiedBytes: number;
  quotaBytes: number;
  heldBytes: number;
  runs: number;
}
export interface Update {
  installed: string;
  newest: string;
  newer: boolean;
  location: string;
}
export interface UsageReport {
  total: Spending;
  byDay: NamedSpending[];
  byModel?: NamedSpending[];
  byPurpose?: NamedSpending[];
}
export interface UserTool {
  name?: string;
  description?: string;
  version?: string;
  file: string;
  path: string;
  trusted: boolean;
  timeoutSeconds?: number;
  problem?: string;
}
export interface WebhookAccess {
  url: string;
  example: string;
}
export interface WebhookSecret {
  secret: string;
}
