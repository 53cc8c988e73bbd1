// The main window's pages: "new", "chat/ID", "settings/TAB", and those in pages.ts.

import { attempt, changed, gateway, get, set, useSession } from "../app/session";
import { openChat } from "../chat/actions";
import { openDraft } from "../composer/draft";
import { bridge, onNavigate, rememberPage } from "../host/host";
import type { TabId } from "../settings/tabs";

/** Below this width the sidebar covers the chat. main.css has it too. */
const narrow = matchMedia("(max-width: 720px)");

export async function startMainWindow(): Promise<void> {
  set({ sidebar: !narrow.matches });
  narrow.addEventListener("change", () => set({ sidebar: !narrow.matches }));
  window.addEventListener("focus", () => changed("files"));
  useSession.subscribe(({ page, chatId }, before) => {
    if (page === before.page && chatId === before.chatId) return;
    rememberPage(page ?? (chatId ? `chat/${chatId}` : "new"));
    void bridge?.Showing(page ? "" : (chatId ?? ""));
    if (narrow.matches) set({ sidebar: false });
  });
  const unfinished = (await gateway.chats()).find(({ state }) => state !== "idle");
  if (unfinished && !get().chatId) openChat(unfinished.id);
  await openDraft(get().chatId);
  onNavigate(go);
}

function go(page: string): void {
  const [kind, name] = page.split("/");
  if (kind === "chat" || kind === "new") {
    openChat(name);
    void openDraft(name, true); // the overlay may have handed one over
  } else if (kind) set({ page, picker: undefined });
}

/** From the overlay. In a browser, the page itself turns into the main window. */
export async function showInMainWindow(page: string): Promise<void> {
  if (!bridge) return location.assign(`/#page=${page}`);
  await gateway.showWindow(page);
  await bridge.Hide();
}

export function showPage(page: string): void {
  set({ picker: undefined, problem: "" });
  if (get().mode === "main") set({ page });
  else void attempt(() => showInMainWindow(page));
}

export const showSettings = (tab: TabId): void => showPage(`settings/${tab}`);
