import type { Chat, ChatEvent, Entry, Live, Question } from "../gateway/protocol.gen";

export interface ChatState {
  /** Undefined until the first snapshot. */
  info?: Chat;
  entries: Entry[];
  live: Live;
}

export const emptyChat: ChatState = { entries: [], live: { text: "", reasoning: "", activity: "" } };

const maxLiveOutput = 32 * 1024;
const noReply = { text: "", reasoning: "" };

/** Mirrors Feed.apply in backend/internal/feed, so that a snapshot equals the events before it. */
export function reduce(state: ChatState, event: ChatEvent): ChatState {
  const withLive = (change: Partial<Live>) => ({ ...state, live: { ...state.live, activity: "", ...change } });
  switch (event.type) {
    case "snapshot":
      return { ...state, info: event.data.chat, entries: event.data.entries ?? [], live: event.data.live };
    case "text_delta":
      return withLive({ text: state.live.text + event.data.delta });
    case "reasoning_delta":
      return withLive({ reasoning: state.live.reasoning + event.data.delta });
    case "tool_output_delta": {
      const output = (state.live.output?.[event.data.callId] ?? "") + event.data.delta;
      return withLive({ output: { ...state.live.output, [event.data.callId]: output.slice(-maxLiveOutput) } });
    }
    case "activity":
      return withLive({ activity: event.data.text });
    case "retry":
      return withLive({ ...noReply, activity: event.data.text });
    case "queue":
      return { ...state, live: { ...state.live, queued: event.data.messages } };
    case "jobs":
      return { ...state, live: { ...state.live, jobs: event.data.running } };
    case "entry":
      return {
        ...withLive(settledBy(event.data, state.live)),
        entries: [...branchTo(event.data, state.entries), event.data],
      };
    default:
      return state;
  }
}

/** A message that was edited follows an earlier entry than the last. */
function branchTo({ parent }: Entry, entries: Entry[]): Entry[] {
  return (entries.at(-1)?.seq ?? 0) > parent ? entries.filter(({ seq }) => seq <= parent) : entries;
}

function settledBy({ body }: Entry, live: Live): Partial<Live> {
  switch (body.type) {
    case "reply":
      return noReply;
    case "result": {
      const { [body.data.callId]: _, ...output } = live.output ?? {};
      return { output };
    }
    case "run_ended":
      return { ...noReply, output: {} };
    default:
      return {};
  }
}

export function runState({ entries }: ChatState): Chat["state"] {
  const last = entries.at(-1)?.body.type ?? "run_ended";
  if (last === "run_ended") return "idle";
  return last === "question" ? "waiting" : "running";
}

export function openQuestion({ entries }: ChatState): Question | undefined {
  const body = entries.at(-1)?.body;
  return body?.type === "question" ? body.data : undefined;
}

/** The latest message that began a run. */
export function lastRequest({ entries }: ChatState): Entry | undefined {
  return entries.findLast((entry, i) => entry.body.type === "user" && entries[i - 1]?.body.type === "run_started");
}
