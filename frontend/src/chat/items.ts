import type {
  Entry,
  Intent,
  Question,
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
}

/** One row of the transcript. */
export type Item = { key: string } & (
  | { kind: "user"; message: UserMessage }
  | { kind: "reply"; reply: Reply }
  | CallItem
  | { kind: "question"; question: Question }
  | { kind: "compaction" }
  | { kind: "end"; end: RunEnded }
);

export function itemsOf(entries: Entry[]): Item[] {
  const items: Item[] = [];
  const calls = new Map<string, CallItem>();
  const update = (id: string, change: Partial<CallItem>) => Object.assign(calls.get(id) ?? {}, change);
  for (const { seq, body } of entries) {
    const key = String(seq);
    switch (body.type) {
      case "user":
        items.push({ key, kind: "user", message: body.data });
        break;
      case "reply":
        items.push({ key, kind: "reply", reply: body.data });
        for (const call of body.data.calls ?? []) {
          const item = { key: `${key}/${call.id}`, kind: "call" as const, call };
          calls.set(call.id, item);
          items.push(item);
        }
        break;
      case "intent": // its arguments are the ones that ran
        update(body.data.call.id, { intent: body.data, call: body.data.call });
        break;
      case "result":
        update(body.data.callId, { result: body.data });
        break;
      case "question":
        if (seq === entries.length) items.push({ key, kind: "question", question: body.data });
        break;
      case "compaction":
        items.push({ key, kind: "compaction" });
        break;
      case "run_ended":
        if (body.data.status !== "finished") items.push({ key, kind: "end", end: body.data });
        break;
    }
  }
  return items;
}

/** A call's arguments as name and text, with characters that hide or reorder text made visible. */
export function argumentsOf(call: ToolCall): Map<string, string> {
  const values: Record<string, unknown> = JSON.parse(call.arguments);
  const reveal = (text: string) =>
    text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);
  return new Map(
    Object.entries(values).map(([name, value]) => [
      name,
      reveal(typeof value === "string" ? value : JSON.stringify(value)),
    ]),
  );
}
