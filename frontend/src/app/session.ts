// The page's state. Each feature keeps the actions that change it.

import { create } from "zustand";
import { type ChatState, emptyChat } from "../chat/state";
import { type Gateway, GatewayError } from "../gateway/client";
import type { ModelChoice, Settings, Status } from "../gateway/protocol.gen";
import type { Mode } from "../host/host";

/** What the service announces changes of, as in backend/protocol. */
export const topics = [
  "chats",
  "settings",
  "status",
  "files",
  "learnt",
  "knowledge",
  "browser",
  "agents",
  "mcp",
  "automations",
  "channels",
  "inbox",
  "keys",
] as const;

export type Topic = (typeof topics)[number];

interface Session {
  mode: Mode;
  /** These two are undefined until the gateway has answered, and settings while config.json is broken. */
  status?: Status;
  settings?: Settings;
  /** Counts the changes of each kind, here or elsewhere, for whoever has to fetch something again. */
  changes: Partial<Record<Topic, number>>;
  needsToken: boolean;
  /** Why the last action failed. */
  problem: string;
  /** Set while the service does not answer. */
  lost: boolean;

  chatId?: string;
  chat: ChatState;
  draft: string;
  attachments: string[];
  /** Counts the attachments that are still being copied. */
  uploads: number;
  sending: boolean;
  /** The message that is being edited, with its text and attachments once they differ. */
  editing?: { seq: number; text?: string; paths?: string[] };

  picker?: "commands" | "folder" | "model" | "agent";
  /** Set from when there is no model until the user has moved on from the first screen. */
  welcoming: boolean;
  /** Keeps the overlay up when it loses the focus. */
  pinned: boolean;
  /** What the main window shows in place of the chat, as in "settings/general". */
  page?: string;
  sidebar: boolean;
  changesPanel: boolean;
}

export const useSession = create<Session>(() => ({
  mode: "main",
  changes: {},
  needsToken: false,
  problem: "",
  lost: false,
  chat: emptyChat,
  draft: "",
  attachments: [],
  uploads: 0,
  sending: false,
  welcoming: false,
  pinned: false,
  sidebar: true,
  changesPanel: false,
}));

export const { getState: get, setState: set } = useSession;

/** False on a server or in a container, where nothing can be shown in a window or an app. */
export const useHasDisplay = () => useSession((session) => !session.status?.noDisplay);

/** Set before the page is first drawn. */
export let gateway: Gateway;

export function setGateway(connected: Gateway): void {
  gateway = connected;
}

export const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Runs an action, showing its failure instead of throwing it. Resolves to whether it worked. */
export async function attempt(action: () => Promise<unknown>): Promise<boolean> {
  set({ problem: "" });
  try {
    await action();
    return true;
  } catch (error) {
    if (error instanceof GatewayError && error.status === 401) set({ needsToken: true });
    else set({ problem: reasonOf(error) });
    return false;
  }
}

export const changed = (topic: Topic) =>
  set(({ changes }) => ({ changes: { ...changes, [topic]: (changes[topic] ?? 0) + 1 } }));

/** Returns a gateway.call for the routes that change a topic, after which all that shows it is fetched again. */
export const altering =
  (topic: Topic) =>
  <Reply = object>(method: string, path: string, body?: object) =>
    gateway.call<Reply>(method, path, body).finally(() => changed(topic));

let refreshes = 0;
/** Changes that are shown while they are being saved, which an answer from before must not take back. */
const unsaved = new Set<Partial<Settings>>();

/** Fetches the status and the settings. Of overlapping calls, the last one counts. */
export async function refresh(): Promise<void> {
  const own = ++refreshes;
  const [status, settings] = await Promise.all([gateway.status(), gateway.settings().catch(() => undefined)]);
  const unset = !status.model && !status.configProblem;
  // The first screen outlasts only a download, to say that the model is ready.
  const welcoming = unset || (get().welcoming && status.modelState !== undefined);
  if (own === refreshes || !get().status)
    set({ status, settings: settings && Object.assign(settings, ...unsaved), welcoming });
}

/** The page shows the change before it is saved, and takes it back if it is refused. */
export const changeSettings = (values: Partial<Settings>) =>
  attempt(async () => {
    unsaved.add(values);
    set(({ settings }) => ({ settings: settings && { ...settings, ...values } }));
    await gateway.changeSettings(values).finally(() => {
      unsaved.delete(values);
      return refresh();
    });
  });

export const chooseModel = (choice: ModelChoice) =>
  attempt(async () => {
    await gateway.chooseModel(choice);
    await refresh();
    changed("settings");
    set({ welcoming: false, picker: undefined });
  });
