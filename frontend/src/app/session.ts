// The page's state, and every action that changes it.

import { create } from "zustand";
import { type ChatState, emptyChat, openQuestion, reduce, runState } from "../chat/state";
import { Gateway, GatewayError } from "../gateway/client";
import type { Answer, ModelChoice, NewChat, Status } from "../gateway/protocol.gen";
import { gatewayAddress, onDrop, onShown, rememberToken } from "../host/host";

export type View = "chat" | "model" | "workspace" | "access";

interface Session {
  /** Undefined until the gateway has answered. */
  status?: Status;
  needsToken: boolean;
  view: View;
  chatId?: string;
  chat: ChatState;
  draft: string;
  attachments: string[];
  sending: boolean;
  /** Why the last action failed. */
  problem: string;
  /** Set while the chat's connection is down. */
  lost: string;
  /** Counts the times that files may have been undone or redone, here or elsewhere. */
  filesRevision: number;
}

export const useSession = create<Session>(() => ({
  needsToken: false,
  view: "chat",
  chat: emptyChat,
  draft: "",
  attachments: [],
  sending: false,
  problem: "",
  lost: "",
  filesRevision: 0,
}));

const { getState: get, setState: set } = useSession;

/** A chat left alone for longer than this gives way to a new one. */
const resumeWindow = 10 * 60 * 1000;

/** Set before the page is first drawn. */
export let gateway: Gateway;
let stopWatching = () => {};
/** How much of the chat was on screen when the user left, so that an unread answer is never put away. */
let entriesSeen = 0;

export const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Runs an action, showing its failure instead of throwing it. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  set({ problem: "" });
  try {
    await action();
  } catch (error) {
    if (error instanceof GatewayError && error.status === 401) set({ needsToken: true });
    else set({ problem: reasonOf(error) });
  }
}

export async function start(): Promise<void> {
  onDrop((paths) => {
    if (paths.length > 0) attach(paths);
    else
      set({ problem: "That cannot be attached here. Drop a file or folder on the desktop overlay, or type its path." });
  });
  window.addEventListener("blur", () => {
    entriesSeen = get().chat.entries.length;
  });
  window.addEventListener("focus", filesMayHaveChanged);
  onShown(() => {
    const last = get().chat.entries.at(-1);
    if (last && last.seq === entriesSeen && isOld(last.time) && !get().chat.live.jobs?.length) newChat();
    filesMayHaveChanged();
    warm();
    void refreshStatus();
  });
  await connect();
}

/** Has a local model read the start of a new chat while the user types. If that fails, so will the message, which says why. */
function warm(): void {
  if (get().chat.entries.length === 0) gateway.warm().catch(() => {});
}

const isOld = (time: string) => Date.now() - Date.parse(time) > resumeWindow;

function connect(): Promise<void> {
  return attempt(async () => {
    gateway = new Gateway(await gatewayAddress());
    const [status, chats] = await Promise.all([gateway.status(), gateway.chats()]);
    const latest = chats.find((chat) => chat.origin === "gateway");
    const resumable = latest && (latest.state !== "idle" || !isOld(latest.updatedAt));
    openChat(get().chatId ?? (resumable ? latest.id : undefined));
    set({ status, needsToken: false });
  });
}

export async function submitToken(token: string): Promise<void> {
  rememberToken(token);
  await connect();
  if (get().needsToken) set({ problem: "That is not the current token. It changes each time OSagent starts." });
}

export const refreshStatus = () => attempt(async () => set({ status: await gateway.status() }));

function openChat(chatId: string | undefined): void {
  stopWatching();
  set({ chatId, chat: emptyChat, lost: "" });
  stopWatching = chatId
    ? gateway.watch(
        chatId,
        (event) => {
          set({ chat: reduce(get().chat, event), lost: "" });
          if (event.type === "jobs" || (event.type === "entry" && event.data.body.type === "receipt"))
            filesMayHaveChanged();
        },
        (reason) => {
          set({ lost: `Reconnecting to OSagent… ${reason}` });
          gateway.status().catch((error: GatewayError) => set({ needsToken: error.status === 401 }));
        },
      )
    : () => {};
}

export const filesMayHaveChanged = () => set((now) => ({ filesRevision: now.filesRevision + 1 }));

/** A chat that is still working stays, and its jobs end with it, since there would be no way back to stop them. */
function leaveChat(next: string | undefined): void {
  if (runState(get().chat) !== "idle") return;
  for (const job of get().chat.live.jobs ?? []) void stopJob(job.id);
  openChat(next);
  set({ problem: "", view: "chat" });
}

export const newChat = () => leaveChat(undefined);

/** The chat is made at once, so that the folder's first checkpoint is taken while the user types. */
export const newChatIn = (place: NewChat) => attempt(async () => leaveChat((await gateway.createChat(place)).id));

export function setDraft(draft: string): void {
  if (get().draft === "") warm(); // a browser has no "shown", and a new chat may have begun since
  set({ draft });
}

export const attach = (paths: string[]) =>
  set({ attachments: [...new Set([...get().attachments, ...paths])], problem: "" });
export const detach = (path: string) => set({ attachments: get().attachments.filter((other) => other !== path) });

/** The draft is kept until the gateway has accepted it. */
export async function send(): Promise<void> {
  const { draft, attachments, sending, chat } = get();
  if (sending || runState(chat) === "running" || (draft.trim() === "" && attachments.length === 0)) return;
  set({ sending: true });
  await attempt(async () => {
    const chatId = get().chatId ?? (await gateway.createChat({})).id;
    if (chatId !== get().chatId) openChat(chatId);
    const question = openQuestion(chat);
    if (question?.kind === "clarify" && attachments.length === 0)
      await gateway.answer(chatId, { questionId: question.id, approved: true, text: draft.trim() });
    else await gateway.send(chatId, { text: draft.trim(), attachments });
    set((now) => ({
      draft: now.draft.startsWith(draft) ? now.draft.slice(draft.length) : now.draft,
      attachments: now.attachments.filter((path) => !attachments.includes(path)),
    }));
    set({ status: await gateway.status() }); // the settings are read anew for each message
  });
  set({ sending: false });
}

export const stop = () => attempt(() => gateway.stop(get().chatId ?? ""));
export const answer = (reply: Answer) => attempt(() => gateway.answer(get().chatId ?? "", reply));
export const stopJob = (job: number) => attempt(() => gateway.stopJob(get().chatId ?? "", job));
export const show = (view: View) => set({ view, problem: "" });
export const chooseModel = (choice: ModelChoice) =>
  attempt(async () => set({ status: await gateway.chooseModel(choice), view: "chat" }));
