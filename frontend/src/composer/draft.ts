// The message being written. The service keeps it, so it outlasts a window.

import { attempt, gateway, get, set, useSession } from "../app/session";
import { type Incoming, readClipboard } from "../host/files";

const saveWait = 400;

/** Where the draft is kept, once it has been read from there. */
let key: string | undefined;
let wanted = "";
let timer: number | undefined;

/** The overlay has one draft, and the main window one for each chat. */
const keyOf = (chatId?: string) => (get().mode === "main" && chatId) || get().mode;

export async function saveDraft(): Promise<void> {
  if (timer === undefined || !key) return;
  clearTimeout(timer);
  timer = undefined;
  const { draft, attachments } = get();
  await gateway.saveDraft(key, { text: draft, attachments }).catch(() => {}); // it is still on the page
}

function saveSoon(): void {
  clearTimeout(timer);
  timer = window.setTimeout(saveDraft, get().draft === "" ? 0 : saveWait);
}

useSession.subscribe((now, before) => {
  if (key && (now.draft !== before.draft || now.attachments !== before.attachments)) saveSoon();
});
window.addEventListener("blur", saveDraft);

/** Shows a chat's own draft. With again, it is read even if it is the one on show. */
export async function openDraft(chatId: string | undefined, again = false): Promise<void> {
  const next = keyOf(chatId);
  if (next === wanted && !again) return;
  const saving = saveDraft();
  [key, wanted] = [undefined, next];
  set({ draft: "", attachments: [] });
  await saving;
  const saved = await gateway.draft(next).catch(() => undefined);
  if (wanted !== next || key) return;
  const typed = get();
  set({
    draft: (saved?.text ?? "") + typed.draft,
    attachments: [...new Set([...(saved?.attachments ?? []), ...typed.attachments])],
  });
  key = next;
  if (typed.draft) saveSoon();
}

/** Takes what is being written along to another chat. */
export function moveDraftTo(chatId: string | undefined): void {
  const next = keyOf(chatId);
  if (next === wanted) return;
  gateway.saveDraft(wanted, { text: "" }).catch(() => {});
  key = wanted = next;
  saveSoon();
}

/** Has a local model read the start of a new chat while the user types. If that fails, so will the message, which says why. */
export function warm(): void {
  if (get().chat.entries.length === 0) gateway.warm().catch(() => {});
}

export function setDraft(draft: string): void {
  if (get().draft === "") warm();
  set({ draft });
}

export async function attach(files: Incoming[]): Promise<void> {
  set((now) => ({ uploads: now.uploads + 1, page: undefined }));
  await attempt(async () => {
    for (const file of files) {
      const path = typeof file === "string" ? file : (await gateway.upload(file)).path;
      set((now) => ({ attachments: [...new Set([...now.attachments, path])] }));
    }
  });
  set((now) => ({ uploads: now.uploads - 1 }));
}

export const detach = (path: string) => set({ attachments: get().attachments.filter((other) => other !== path) });

export const attachClipboard = () =>
  attempt(async () => {
    const files = await readClipboard();
    if (files.length === 0) throw new Error("There is no file, image or text on the clipboard.");
    await attach(files);
  });
