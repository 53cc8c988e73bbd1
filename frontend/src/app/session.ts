// The page's state, and every action that changes it.

import { create } from "zustand";
import { type ChatState, emptyChat, reduce, runState } from "../chat/state";
import { Gateway, GatewayError } from "../gateway/client";
import type { Answer, ModelChoice, Status } from "../gateway/protocol.gen";
import { gatewayAddress, onDrop, onShown, rememberToken } from "../host/host";

interface Session {
  /** Undefined until the gateway has answered. */
  status?: Status;
  needsToken: boolean;
  choosingModel: boolean;
  chatId?: string;
  chat: ChatState;
  draft: string;
  attachments: string[];
  sending: boolean;
  /** Why the last action failed. */
  problem: string;
  /** Set while the chat's connection is down. */
  lost: string;
}

export const useSession = create<Session>(() => ({
  needsToken: false,
  choosingModel: false,
  chat: emptyChat,
  draft: "",
  attachments: [],
  sending: false,
  problem: "",
  lost: "",
}));

const { getState: get, setState: set } = useSession;

/** A chat left alone for longer than this gives way to a new one. */
const resumeWindow = 10 * 60 * 1000;

let gateway: Gateway;
let stopWatching = () => {};
/** How much of the chat was on screen when the user left, so that an unread answer is never put away. */
let entriesSeen = 0;

/** Runs an action, showing its failure instead of throwing it. */
async function attempt(action: () => Promise<unknown>): Promise<void> {
  set({ problem: "" });
  try {
    await action();
  } catch (error) {
    if (error instanceof GatewayError && error.status === 401) set({ needsToken: true });
    else set({ problem: error instanceof Error ? error.message : String(error) });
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
  onShown(() => {
    const last = get().chat.entries.at(-1);
    if (last && last.seq === entriesSeen && isOld(last.time)) newChat();
    void refreshStatus();
  });
  await connect();
}

const isOld = (time: string) => Date.now() - Date.parse(time) > resumeWindow;

function connect(): Promise<void> {
  return attempt(async () => {
    gateway = new Gateway(await gatewayAddress());
    const [status, chats] = await Promise.all([gateway.status(), gateway.chats()]);
    const latest = chats.find((chat) => chat.workspace === "");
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
        (event) => set({ chat: reduce(get().chat, event), lost: "" }),
        (reason) => {
          set({ lost: `Reconnecting to OSagent… ${reason}` });
          gateway.status().catch((error: GatewayError) => set({ needsToken: error.status === 401 }));
        },
      )
    : () => {};
}

/** A chat that is still working stays, since there would be no way back to stop it. */
export function newChat(): void {
  if (runState(get().chat) !== "idle") return;
  openChat(undefined);
  set({ problem: "" });
}

export const setDraft = (draft: string) => set({ draft });
export const attach = (paths: string[]) =>
  set({ attachments: [...new Set([...get().attachments, ...paths])], problem: "" });
export const detach = (path: string) => set({ attachments: get().attachments.filter((other) => other !== path) });

/** The draft is kept until the gateway has accepted it. */
export async function send(): Promise<void> {
  const { draft, attachments, sending, chat } = get();
  if (sending || runState(chat) === "running" || (draft.trim() === "" && attachments.length === 0)) return;
  set({ sending: true });
  await attempt(async () => {
    const chatId = get().chatId ?? (await gateway.createChat()).id;
    if (chatId !== get().chatId) openChat(chatId);
    await gateway.send(chatId, { text: draft.trim(), attachments });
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
export const setChoosingModel = (choosingModel: boolean) => set({ choosingModel, problem: "" });
export const chooseModel = (choice: ModelChoice) =>
  attempt(async () => set({ status: await gateway.chooseModel(choice), choosingModel: false }));
