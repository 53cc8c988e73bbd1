// Opening a chat, and all that the user does in one.

import { attempt, changed, gateway, get, set } from "../app/session";
import { moveDraftTo, openDraft } from "../composer/draft";
import type { GatewayError } from "../gateway/client";
import type { Answer, ChatEvent, Entry, NewChat } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { emptyChat, lastRequest, openQuestion, reduce } from "./state";

let stopWatching = () => {};
let lostFor = "";

const chatId = () => get().chatId ?? "";

/** Shows a chat, or with none a new one, which is made when it is first needed. A run that is left goes on. */
export function openChat(id: string | undefined, keepDraft = false): void {
  set({ problem: "", picker: undefined, page: undefined });
  if (keepDraft) moveDraftTo(id);
  else void openDraft(id);
  if (id === get().chatId) return;
  stopWatching();
  set({ chatId: id, chat: emptyChat, editing: undefined });
  void bridge?.Showing(id ?? "");
  stopWatching = id ? gateway.watch(id, receive, () => findWhyLost(id)) : () => {};
}

function receive(event: ChatEvent): void {
  set({ chat: reduce(get().chat, event) });
  if (event.type === "snapshot" && get().problem === lostFor) set({ problem: "" });
  if (event.type === "jobs" || (event.type === "entry" && event.data.body.type === "receipt")) changed("files");
}

/** A socket cannot tell why it was refused, as on a full disk, so the same is asked for again without one. */
async function findWhyLost(id: string): Promise<void> {
  await gateway.snapshot(id).catch(({ status, message }: GatewayError) => {
    if (id !== get().chatId || status === 0 || status === 401) return; // the service itself is gone
    if (status === 404) return openChat(undefined);
    lostFor = message;
    set({ problem: message });
  });
}

export const newChat = () => openChat(undefined);

/** The chat is made at once, so that the folder's first checkpoint is taken while the user types. */
export const newChatIn = (place: NewChat) => attempt(async () => openChat((await gateway.createChat(place)).id, true));

/** The draft is kept until the gateway has accepted it. Sent during a run, it joins at the next step. */
export async function send(): Promise<void> {
  const { draft, attachments, sending, uploads, chat } = get();
  if (sending || uploads > 0 || (draft.trim() === "" && attachments.length === 0)) return;
  set({ sending: true });
  await attempt(async () => {
    const id = get().chatId ?? (await gateway.createChat({})).id;
    if (id !== get().chatId) openChat(id, true);
    const question = openQuestion(chat);
    if (question?.kind === "clarify" && attachments.length === 0)
      await gateway.answer(id, { questionId: question.id, approved: true, text: draft.trim() });
    else await gateway.send(id, { text: draft.trim(), attachments });
    set((now) => ({
      draft: now.draft.startsWith(draft) ? now.draft.slice(draft.length) : now.draft,
      attachments: now.attachments.filter((path) => !attachments.includes(path)),
    }));
  });
  set({ sending: false });
}

/** Goes on from just before an earlier message, with this text in its place. */
export const resend = (seq: number, text: string, attachments?: string[]) =>
  attempt(async () => {
    await gateway.send(chatId(), { text, attachments, replaces: seq });
    set({ editing: undefined });
  });

export function editLastRequest(): void {
  const request = lastRequest(get().chat);
  if (request) set({ editing: { seq: request.seq } });
}

/** Sends the last request again, with all that the user added during its run. */
export function retry(): void {
  const { chat } = get();
  const request = lastRequest(chat);
  if (!request) return;
  const said = chat.entries.flatMap(({ seq, body }) => (seq >= request.seq && body.type === "user" ? [body.data] : []));
  const attachments = new Set(said.flatMap((message) => message.attachments ?? []));
  void resend(
    request.seq,
    said
      .map(({ text }) => text)
      .join("\n\n")
      .trim(),
    [...attachments],
  );
}

/** Puts the messages that wait for the next step back in the draft. */
export const withdraw = () =>
  attempt(async () => {
    const messages = await gateway.withdraw(chatId());
    set((now) => ({
      draft: [...messages.map(({ text }) => text), now.draft].filter(Boolean).join("\n"),
      attachments: [...new Set([...messages.flatMap(({ attachments }) => attachments ?? []), ...now.attachments])],
    }));
  });

export const changedFiles = ({ body }: Entry) => body.type === "receipt" && body.data.changes.total > 0;

export const restoreLatest = (direction: "undo" | "redo") =>
  attempt(async () => {
    const { left } = await gateway.restore(chatId(), direction, {}).finally(() => changed("files"));
    if (left) throw new Error(`Left alone: ${left.map(({ path, reason }) => `${path} (${reason})`).join(", ")}.`);
  });

export const stop = () => attempt(() => gateway.stop(chatId()));
export const compact = () => attempt(() => gateway.compact(chatId()));
export const answer = (reply: Answer) => attempt(() => gateway.answer(chatId(), reply));
export const stopJob = (job: number) => attempt(() => gateway.stopJob(chatId(), job));
