// Which chat the overlay shows, and how it leaves.

import { attempt, changed, gateway, get, refresh, set } from "../app/session";
import { newChat, openChat } from "../chat/actions";
import { runState } from "../chat/state";
import { openDraft, warm } from "../composer/draft";
import type { Chat } from "../gateway/protocol.gen";
import { bridge, onShown } from "../host/host";
import { showInMainWindow } from "../main/navigation";

/** A chat left alone for longer than this gives way to a new one. */
const resumeWindow = 10 * 60 * 1000;

const isOld = (time: string) => Date.now() - Date.parse(time) > resumeWindow;

/** The last entry that was on screen when the user left, so that an unread answer is never put away. */
let seen: number | undefined;

async function latestChat(wanted: (chat: Chat) => boolean): Promise<Chat | undefined> {
  const chats = (await gateway.chats()).filter((chat) => chat.title && wanted(chat));
  return chats.sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))[0];
}

export async function startOverlay(): Promise<void> {
  window.addEventListener("blur", () => {
    seen = get().chat.entries.at(-1)?.seq;
  });
  onShown(comeBack);
  const [latest] = await Promise.all([latestChat(({ origin }) => origin === "gateway"), openDraft(undefined)]);
  if (!get().chatId && latest && (latest.state !== "idle" || !isOld(latest.updatedAt))) openChat(latest.id);
}

function comeBack(): void {
  const { chat } = get();
  const last = chat.entries.at(-1);
  if (last && last.seq === seen && isOld(last.time) && runState(chat) === "idle" && !chat.live.jobs?.length) newChat();
  if (get().status?.model) set({ welcoming: false });
  changed("files");
  warm();
  refresh().catch(() => {}); // a lost service shows by itself
}

export const resumeLastChat = () =>
  attempt(async () => {
    const latest = await latestChat(({ id }) => id !== get().chatId);
    if (!latest) throw new Error("There is no other chat yet.");
    openChat(latest.id);
  });

export function togglePin(): void {
  set({ pinned: !get().pinned });
  void bridge?.Pin(get().pinned);
}

/** The chat goes with its draft, which joins any that the main window had for it. */
export const moveToMainWindow = () =>
  attempt(async () => {
    const { chatId, draft, attachments } = get();
    const there = await gateway.draft(chatId ?? "main");
    await gateway.saveDraft(chatId ?? "main", {
      text: [there.text, draft].filter(Boolean).join("\n"),
      attachments: [...new Set([...(there.attachments ?? []), ...attachments])],
    });
    await gateway.saveDraft("overlay", { text: "" });
    set({ draft: "", attachments: [] });
    await showInMainWindow(chatId ? `chat/${chatId}` : "new");
    newChat();
  });
