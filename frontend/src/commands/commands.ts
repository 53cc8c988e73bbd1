// Everything that can be done by name. The palette, the slash menu and the keys all read this list.

import {
  AppWindow,
  Bot,
  Brain,
  ClipboardPaste,
  Cpu,
  Download,
  Folder,
  FolderPlus,
  History,
  LogOut,
  type LucideIcon,
  MessageSquare,
  PanelLeft,
  Paperclip,
  Pin,
  Power,
  Redo2,
  RotateCcw,
  Search,
  Settings,
  Shrink,
  Square,
  SquarePen,
  Undo2,
} from "lucide-react";
import { changeSettings, get, set } from "../app/session";
import { changedFiles, compact, newChat, restoreLatest, retry, stop } from "../chat/actions";
import { runState } from "../chat/state";
import { attach, attachClipboard } from "../composer/draft";
import { canReadClipboard, pickFiles } from "../host/files";
import { bridge } from "../host/host";
import { exportChat } from "../main/chats";
import { showPage, showSettings } from "../main/navigation";
import { pages } from "../main/pages";
import { moveToMainWindow, resumeLastChat, togglePin } from "../overlay/resume";
import { signOut } from "../signin/signOut";
import { hasShortcutKey, isComposing, nameOf } from "./keys";

export interface Command {
  /** What follows the slash. */
  name: string;
  title: string;
  icon: LucideIcon;
  /** Pressed with Ctrl, or ⌘ on a Mac. */
  keys?: string;
  available?: () => boolean;
  run: () => unknown;
}

const inOverlay = () => get().mode === "overlay";
const inMain = () => get().mode === "main";
const composing = () => !get().page && !(get().welcoming && !get().chatId);
const started = () => get().chat.entries.length > 0;
const idle = () => runState(get().chat) === "idle";
const canRestore = () => idle() && get().chat.entries.some(changedFiles);
const pick = (picker: "commands" | "folder" | "model" | "agent") => () =>
  set((now) => ({ picker: now.picker === picker ? undefined : picker, problem: "" }));

const toggleThinking = () => changeSettings({ "agent.thinking": !get().settings?.["agent.thinking"] });

async function attachFolder(): Promise<void> {
  const folder = await bridge?.PickFolder();
  if (folder) await attach([folder]);
}

const all = (): Command[] => [
  { name: "new", title: "New chat", icon: SquarePen, keys: "N", run: newChat },
  { name: "resume", title: "Go on with the last chat", icon: MessageSquare, keys: "L", run: resumeLastChat },
  { name: "stop", title: "Stop", icon: Square, keys: ".", available: () => !idle(), run: stop },
  { name: "retry", title: "Try again", icon: RotateCcw, available: () => started() && idle(), run: retry },
  {
    name: "undo",
    title: "Undo the last changes",
    icon: Undo2,
    available: canRestore,
    run: () => restoreLatest("undo"),
  },
  { name: "redo", title: "Redo the changes", icon: Redo2, available: canRestore, run: () => restoreLatest("redo") },
  {
    name: "compact",
    title: "Summarise the chat, to make room",
    icon: Shrink,
    available: () => started() && idle(),
    run: compact,
  },
  { name: "workspace", title: "Work in a folder", icon: Folder, keys: "O", run: pick("folder") },
  { name: "agent", title: "Choose an agent", icon: Bot, run: pick("agent") },
  { name: "model", title: "Change the model", icon: Cpu, run: pick("model") },
  {
    name: "attach",
    title: "Attach files",
    icon: Paperclip,
    keys: "U",
    available: composing,
    run: () => pickFiles().then(attach),
  },
  {
    name: "attach-folder",
    title: "Attach a folder",
    icon: FolderPlus,
    available: () => !!bridge && composing(),
    run: attachFolder,
  },
  {
    name: "clipboard",
    title: "Attach the clipboard",
    icon: ClipboardPaste,
    keys: "Shift+V",
    available: () => canReadClipboard && composing(),
    run: attachClipboard,
  },
  {
    name: "thinking",
    title: `Turn thinking ${get().settings?.["agent.thinking"] ? "off" : "on"}`,
    icon: Brain,
    run: toggleThinking,
  },
  {
    name: "window",
    title: "Open in the main window",
    icon: AppWindow,
    keys: "M",
    available: inOverlay,
    run: moveToMainWindow,
  },
  {
    name: "pin",
    title: get().pinned ? "Unpin" : "Pin on top",
    icon: Pin,
    keys: "P",
    available: inOverlay,
    run: togglePin,
  },
  {
    name: "changes",
    title: "Show or hide changes",
    icon: History,
    keys: "J",
    available: inMain,
    run: () => set((now) => ({ changesPanel: !now.changesPanel, page: undefined })),
  },
  {
    name: "sidebar",
    title: "Show or hide the sidebar",
    icon: PanelLeft,
    keys: "B",
    available: inMain,
    run: () => set((now) => ({ sidebar: !now.sidebar })),
  },
  {
    name: "export",
    title: "Export as Markdown",
    icon: Download,
    available: started,
    run: () => exportChat(get().chatId ?? ""),
  },
  { name: "find", title: "Search chats and commands", icon: Search, keys: "K", run: pick("commands") },
  ...pages.map(({ id, title, icon }) => ({ name: id, title, icon, run: () => showPage(id) })),
  { name: "settings", title: "Settings", icon: Settings, keys: ",", run: () => showSettings("general") },
  { name: "sign-out", title: "Sign out", icon: LogOut, available: () => !bridge, run: signOut },
  { name: "quit", title: "Quit OSagent", icon: Power, keys: "Q", available: () => !!bridge, run: () => bridge?.Quit() },
];

export const commands = () => all().filter(({ available }) => available?.() ?? true);

export const runCommand = (wanted: string) =>
  void commands()
    .find(({ name }) => name === wanted)
    ?.run();

export function listenForKeys(): void {
  window.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || isComposing(event) || !get().status) return;
    const command = hasShortcutKey(event) ? commands().find(({ keys }) => keys === nameOf(event)) : undefined;
    if (command?.name === "clipboard" && event.target instanceof HTMLInputElement) return; // there it pastes
    if (command) {
      event.preventDefault();
      if (!event.repeat) void command.run();
    } else if (event.key === "Escape") stepBack();
  });
}

/** Esc closes the innermost thing that is open, and last of all the overlay. */
function stepBack(): void {
  const { picker, editing, page } = get();
  if (picker) set({ picker: undefined, problem: "" });
  else if (page) set({ page: undefined, problem: "" });
  else if (editing) set({ editing: undefined });
  else if (inOverlay()) void bridge?.Hide();
}
