import { reveal } from "../app/format";
import type {
  Artifact,
  Entry,
  Intent,
  Question,
  Receipt,
  Reply,
  RunEnded,
  ToolCall,
  ToolResult,
  UserMessage,
} from "../gateway/protocol.gen";

/** All that the log says about one call. */
export interface CallItem {
  kind: "call";
  call: ToolCall;
  intent?: Intent;
  result?: ToolResult;
  /** The calls of the sub-agent that it started. */
  steps?: CallItem[];
}

/** One row of the transcript. */
export type Item = { key: string } & (
  | { kind: "user"; message: UserMessage; seq: number; beganRun: boolean }
  | { kind: "reply"; reply?: Reply } // with none, the one that is on its way
  | { kind: "artifact"; artifact: Artifact }
  | CallItem
  | { kind: "question"; question: Question }
  | { kind: "checklist"; lines: string[] }
  | { kind: "receipt"; run: string; receipt: Receipt }
  | { kind: "notice"; text: string }
  | { kind: "end"; end: RunEnded }
);

/** A reply keeps the row that it streamed into, or a long one would be laid out all over again. */
const replyKey = (parent: number) => `after ${parent}`;

export const upcomingReply = (entries: Entry[]): Item => ({ key: replyKey(entries.at(-1)?.seq ?? 0), kind: "reply" });

export function itemsOf(entries: Entry[]): Item[] {
  const items: Item[] = [];
  const calls = new Map<string, Item & CallItem>();
  // A run shows one checklist, its latest. A call that only ends the run shows as its answer.
  const checklists = new Map<string, Item>();
  // Of a file that has revisions it shows one card, and the calls before that as calls.
  const cards = new Map<string, { card: Item; item?: Item }>();
  const hidden = new Set<Item | undefined>();
  const update = (id: string, change: Partial<CallItem>) => Object.assign(calls.get(id) ?? {}, change);
  for (const [i, { seq, parent, run, body }] of entries.entries()) {
    const key = String(seq);
    switch (body.type) {
      case "user":
        items.push({
          key,
          kind: "user",
          message: body.data,
          seq,
          beganRun: entries[i - 1]?.body.type === "run_started",
        });
        break;
      case "reply":
        if (body.data.text.trim() || body.data.reasoning?.trim())
          items.push({ key: replyKey(parent), kind: "reply", reply: body.data });
        for (const call of body.data.calls ?? []) {
          const item = { key: `${key}/${call.id}`, kind: "call" as const, call };
          calls.set(call.id, item);
          items.push(item);
        }
        break;
      case "intent": // its arguments are the ones that ran
        update(body.data.call.id, { intent: body.data, call: body.data.call });
        break;
      case "result": {
        update(body.data.callId, { result: body.data });
        const item = calls.get(body.data.callId);
        if (body.data.artifact) {
          const card: Item = { key, kind: "artifact", artifact: body.data.artifact };
          const file = `${run} ${card.artifact.source}`;
          if (card.artifact.revision) {
            hidden.add(cards.get(file)?.card).delete(cards.get(file)?.item);
            cards.set(file, { card, item });
          }
          hidden.add(item);
          items.push(card);
        }
        if (body.data.status !== "ok" || (item?.call.name !== "todo" && item?.call.name !== "complete")) break;
        hidden.add(item);
        if (item.call.name === "todo") {
          const checklist: Item = { key, kind: "checklist", lines: body.data.text?.split("\n") ?? [] };
          hidden.add(checklists.get(run));
          checklists.set(run, checklist);
          items.splice(items.lastIndexOf(item), 0, checklist);
        }
        break;
      }
      case "subagent": {
        const { callId, reply, result } = body.data;
        const made = (reply?.calls ?? []).map((call) => ({ key: call.id, kind: "call" as const, call }));
        for (const step of made) calls.set(step.call.id, step);
        update(callId, { steps: [...(calls.get(callId)?.steps ?? []), ...made] });
        if (result) update(result.callId, { result });
        break;
      }
      case "receipt":
        items.push({ key, kind: "receipt", run, receipt: body.data });
        break;
      case "question":
        if (i !== entries.length - 1) break;
        items.push({ key, kind: "question", question: body.data });
        hidden.add(calls.get(body.data.call?.id ?? body.data.id.replace("clarify-", "")));
        break;
      case "compaction":
        items.push({ key, kind: "notice", text: "Earlier steps were shortened for the model, to make room." });
        break;
      case "notice":
        items.push({ key, kind: "notice", text: body.data.text });
        break;
      case "run_ended":
        if (body.data.status !== "finished" && body.data.status !== "partial")
          items.push({ key, kind: "end", end: body.data });
        break;
    }
  }
  return items.filter((item) => !hidden.has(item));
}

/** A call's arguments as name and text, with characters that hide or reorder text made visible. */
export function argumentsOf(call: ToolCall): Map<string, string> {
  const values: Record<string, unknown> = JSON.parse(call.arguments);
  return new Map(Object.entries(values).map(([name, value]) => [name, reveal(wordValue(value))]));
}

/** A list is one item a line, and an object its fields, so that nothing is left out and nothing is JSON. */
function wordValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(wordValue).join("\n");
  if (typeof value !== "object" || value === null) return String(value);
  return Object.entries(value)
    .map(([name, inner]) => `${name}: ${wordValue(inner)}`)
    .join("   ");
}
