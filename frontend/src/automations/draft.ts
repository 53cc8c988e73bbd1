// An automation's plan as the form holds it, with each field as it is typed.

import type { AutomationPlan } from "../gateway/protocol.gen";
import type { Kind } from "./words";

export type Draft = ReturnType<typeof draftOf>;

const text = (value?: number | null) => String(value ?? "");

export const draftOf = (kind: Kind, plan?: AutomationPlan) => ({
  name: plan?.name ?? "",
  prompt: plan?.prompt ?? "",
  agent: plan?.agent ?? "",
  /** For a watcher, "" stands for the watched folder. */
  workspace: plan?.workspace === plan?.watch?.folder ? "" : (plan?.workspace ?? ""),
  when: plan?.schedule?.when ?? (kind === "heartbeat" ? "every 30 minutes between 08:00 and 22:00" : ""),
  zone: plan?.schedule?.zone ?? "",
  missed: plan?.schedule?.missed ?? "once",
  folder: plan?.watch?.folder ?? "",
  patterns: plan?.watch?.patterns?.join(", ") ?? "",
  ignore: plan?.watch?.ignore?.join(", ") ?? "",
  subfolders: plan?.watch?.subfolders ? "yes" : "",
  perMinute: text(plan?.webhook?.perMinute),
  maxKB: text(plan?.webhook?.maxKB),
  overlap: plan?.overlap ?? (kind === "watch" || kind === "webhook" ? "queue" : "skip"),
  retries: text(plan?.retries ?? 2),
  maxMinutes: text(plan?.maxMinutes ?? 30),
  maxToolCalls: text(plan?.maxToolCalls),
  quiet: plan?.quiet ? "yes" : "",
});

/** Splits at each comma that is not within braces. */
const patternsIn = (typed: string) =>
  typed
    .split(/,(?![^{]*})/)
    .map((pattern) => pattern.trim())
    .filter(Boolean);

function triggerOf(kind: Kind, draft: Draft): Partial<AutomationPlan> {
  const { when, zone, missed, folder } = draft;
  if (kind === "webhook") return { webhook: { perMinute: Number(draft.perMinute), maxKB: Number(draft.maxKB) } };
  if (kind !== "watch") return { schedule: { when, zone: zone.trim(), missed, heartbeat: kind === "heartbeat" } };
  const [patterns, ignore] = [patternsIn(draft.patterns), patternsIn(draft.ignore)];
  return { watch: { folder: folder.trim(), patterns, ignore, subfolders: draft.subfolders !== "" } };
}

/** Takes from the saved plan what the form does not show. */
export function planOf(kind: Kind, draft: Draft, saved?: AutomationPlan): AutomationPlan {
  const { name, prompt, agent, overlap } = draft;
  const staysInScratch = saved && !saved.workspace;
  return {
    ...saved,
    ...{ name, prompt, agent, overlap },
    ...triggerOf(kind, draft),
    workspace: draft.workspace.trim() || (staysInScratch ? "" : draft.folder.trim()),
    retries: Number(draft.retries),
    maxMinutes: Number(draft.maxMinutes),
    maxToolCalls: Number(draft.maxToolCalls),
    quiet: draft.quiet !== "",
  };
}
