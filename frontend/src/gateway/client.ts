import type { Address } from "../host/host";
import type {
  Answer,
  Change,
  Changes,
  Chat,
  ChatChange,
  ChatEvent,
  Diagnostics,
  Export,
  Failure,
  FileDiff,
  Grant,
  Location,
  Message,
  ModelChoice,
  NewChat,
  PastRun,
  Restored,
  Selection,
  Settings,
  SignedIn,
  SignIn,
  Started,
  Status,
  ToolInfo,
  UndoUsage,
} from "./protocol.gen";

export class GatewayError extends Error {
  /** The HTTP status, or 0 if the service did not answer. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export type Direction = "undo" | "redo";

const longestReconnectWait = 5000;

/** The connection, with the routes for chats, undo and settings. */
export class Gateway {
  address: Address;

  constructor(address: Address) {
    this.address = address;
  }

  signIn = (request: SignIn) => this.call<SignedIn>("POST", "/api/sign-in", request);
  signOut = () => this.call<object>("DELETE", "/api/sign-in");
  status = () => this.call<Status>("GET", "/api/status");
  dismissNotice = () => this.call<object>("DELETE", "/api/status/notice");
  chooseModel = (choice: ModelChoice) => this.call<Status>("PUT", "/api/model", choice);
  settings = () => this.call<Settings>("GET", "/api/settings");
  changeSettings = (values: Partial<Settings>) => this.call<Settings>("PATCH", "/api/settings", values);
  warm = () => this.call<object>("POST", "/api/warm");
  tools = () => this.call<ToolInfo[]>("GET", "/api/tools");
  diagnostics = () => this.call<Diagnostics>("GET", "/api/diagnostics");
  showWindow = (page: string) => this.call<object>("POST", "/api/window/show", { page });
  chats = (query: Record<string, string> = {}) => this.call<Chat[]>("GET", `/api/chats?${new URLSearchParams(query)}`);
  chat = (chat: string) => this.call<Chat>("GET", `/api/chats/${chat}/info`);
  snapshot = (chat: string) => this.call<object>("GET", `/api/chats/${chat}`);
  changeChat = (chat: string, change: ChatChange) => this.call<Chat>("PATCH", `/api/chats/${chat}`, change);
  deleteChat = (chat: string) => this.call<object>("DELETE", `/api/chats/${chat}`);
  exportChat = (chat: string) => this.call<Export>("GET", `/api/chats/${chat}/export`);
  saveExport = (chat: string, path: string) => this.call<object>("POST", `/api/chats/${chat}/export`, { path });
  withdraw = (chat: string) => this.call<Message[]>("DELETE", `/api/chats/${chat}/queue`);
  draft = (key: string) => this.call<Message>("GET", `/api/drafts/${key}`);
  saveDraft = (key: string, draft: Message) => this.call<object>("PUT", `/api/drafts/${key}`, draft);
  upload = (file: File) => this.call<Location>("POST", `/api/uploads?name=${encodeURIComponent(file.name)}`, file);
  files = (chat: string, q: string) => this.call<Location[]>("GET", `/api/files?${new URLSearchParams({ chat, q })}`);
  pastRuns = (query: Record<string, string>) =>
    this.call<PastRun[]>("GET", `/api/undo/runs?${new URLSearchParams(query)}`);
  grantFolder = (folder: string) => this.call<object>("POST", "/api/grants", { folder });
  createChat = (chat: NewChat) => this.call<Chat>("POST", "/api/chats", chat);
  send = (chat: string, message: Message) => this.call<Started>("POST", `/api/chats/${chat}/messages`, message);
  answer = (chat: string, answer: Answer) => this.call<object>("POST", `/api/chats/${chat}/answer`, answer);
  stop = (chat: string) => this.call<object>("POST", `/api/chats/${chat}/stop`);
  compact = (chat: string) => this.call<Started>("POST", `/api/chats/${chat}/compact`);
  stopJob = (chat: string, job: number) => this.call<object>("POST", `/api/chats/${chat}/jobs/${job}/stop`);
  changes = (chat: string, run: string) => this.call<Changes>("GET", `/api/chats/${chat}/runs/${run}/changes`);
  diff = (chat: string, run: string, path: string) =>
    this.call<FileDiff>("GET", `/api/chats/${chat}/runs/${run}/diff?path=${encodeURIComponent(path)}`);
  restore = (chat: string, direction: Direction, selection: Selection) =>
    this.call<Restored>("POST", `/api/chats/${chat}/${direction}`, selection);
  undoUsage = () => this.call<UndoUsage>("GET", "/api/undo");
  freeRun = (run: string) => this.call<object>("DELETE", `/api/undo/runs/${run}`);
  freeAll = () => this.call<object>("DELETE", "/api/undo");
  grants = () => this.call<Grant[]>("GET", "/api/grants");
  revoke = (grant: number) => this.call<object>("DELETE", `/api/grants/${grant}`);

  /** Follows a chat until the returned function is called. Each connection starts with a snapshot. */
  watch(chat: string, onEvent: (event: ChatEvent) => void, onLost: (reason: string) => void): () => void {
    return this.follow(`/ws?chat=${encodeURIComponent(chat)}`, onEvent, onLost);
  }

  /** Follows the whole service. What changes between connections is missed, so each begins with onOpen. */
  watchAll(onChange: (change: Change) => void, onOpen: () => void, onLost: () => void): () => void {
    return this.follow(
      "/ws",
      (event: { type: string; data: Change }) => event.type === "change" && onChange(event.data),
      onLost,
      onOpen,
    );
  }

  private follow<Event>(
    path: string,
    onEvent: (event: Event) => void,
    onLost: (reason: string) => void,
    onOpen = () => {},
  ): () => void {
    let socket: WebSocket;
    let timer: number | undefined;
    let wait = 0;
    const connect = () => {
      const url = this.address.url.replace(/^http/, "ws") + path;
      socket = new WebSocket(url, ["osagent", `bearer.${this.address.token}`]);
      socket.onopen = onOpen;
      socket.onmessage = (message: MessageEvent<string>) => {
        wait = 0;
        onEvent(JSON.parse(message.data));
      };
      socket.onclose = (closed) => {
        onLost(closed.reason);
        wait = Math.min(wait * 2 || 250, longestReconnectWait);
        timer = window.setTimeout(connect, wait);
      };
    };
    connect();
    return () => {
      clearTimeout(timer);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    };
  }

  /** Each other feature lists its routes in its own api.ts, over this. */
  async call<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    return (await this.fetch(method, path, body)).json();
  }

  async fetch(method: string, path: string, body?: object): Promise<Response> {
    let response: Response;
    try {
      response = await fetch(this.address.url + path, {
        method,
        headers: { Authorization: `Bearer ${encodeURIComponent(this.address.token)}` },
        body: body instanceof Blob ? body : body && JSON.stringify(body),
      });
    } catch {
      throw new GatewayError(0, "OSagent’s service is not answering. Start it again with “osagent serve”.");
    }
    if (response.ok) return response;
    const failure: Failure = await response.json().catch(() => ({ error: response.statusText }));
    throw new GatewayError(response.status, failure.error);
  }
}
