import type { ModelCall, PromptPart, Spending } from "../gateway/protocol.gen";

export const number = (n: number) => n.toLocaleString("en");

export function duration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60
    ? `${minutes} min ${Math.floor(ms / 1000) % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** An amount that is not nothing is never shown as nothing. */
export function dollars(amount: number): string {
  if (amount === 0) return "$0";
  return amount < 0.0001 ? "<$0.0001" : `$${amount.toFixed(amount < 0.1 ? 4 : 2)}`;
}

/** "" for calls that all failed. */
export function cost({ costUsd, priced, unpriced }: Spending): string {
  if (unpriced > 0) return costUsd > 0 ? `${dollars(costUsd)} + unknown` : "cost unknown";
  return priced > 0 ? dollars(costUsd) : "";
}

export function tokens({ promptTokens, completionTokens, uncounted }: Spending): string {
  if (promptTokens === 0) return uncounted > 0 ? "tokens unknown" : "";
  return `${number(promptTokens + completionTokens)}${uncounted > 0 ? "+" : ""} tokens`;
}

export const cachedShare = ({ promptTokens, cachedTokens }: Pick<Spending, "promptTokens" | "cachedTokens">) =>
  promptTokens > 0 ? `${Math.floor((100 * cachedTokens) / promptTokens)}%` : "unknown";

const sources: Record<string, string> = {
  provider: "as the provider reports",
  user: "at your price",
  "models.dev": "at the price on models.dev",
  local: "on this computer",
};

export const costOfCall = ({ usage, costSource }: ModelCall) =>
  usage.costUsd === undefined || usage.costUsd === null
    ? "Unknown"
    : `${dollars(usage.costUsd)}, ${sources[costSource ?? ""]}`;

export const purposes: Record<string, string> = {
  chat: "Chats",
  subagent: "Sub-agents",
  summary: "Summaries to make room",
  attachment: "Reading attachments",
  learning: "Learning",
  "warm-up": "Warming up",
  embedding: "Embeddings",
  test: "Testing providers",
  eval: "The eval",
  replay: "Comparing models",
};

export const textOf = ({ text, calls, images }: PromptPart) =>
  [text, ...(calls ?? []).map((call) => `› ${call.name} ${call.arguments}`), images && `[images: ${images}]`]
    .filter(Boolean)
    .join("\n");

export const dotted = (...parts: (string | number | false | undefined)[]) => parts.filter(Boolean).join(" · ");

export const isTrouble = (status: string) =>
  ["failed", "blocked", "denied", "interrupted", "partial", "waiting"].includes(status);
