import type { Address } from "../host/host";
import type {
  Answer,
  Changes,
  Chat,
  ChatEvent,
  Connection,
  Download,
  DownloadRequest,
  Failure,
  FileDiff,
  Grant,
  Message,
  ModelChoice,
  Models,
  NewChat,
  Profile,
  ProfileDraft,
  Providers,
  Restored,
  Selection,
  Settings,
  Started,
  Status,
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

export class Gateway {
  private readonly address: Address;

  constructor(address: Address) {
    this.address = address;
  }

  status = () => this.call<Status>("GET", "/api/status");
  chooseModel = (choice: ModelChoice) => this.call<Status>("PUT", "/api/model", choice);
  models = () => this.call<Models>("GET", "/api/models");
  removeModel = (name: string) => this.call<object>("DELETE", `/api/models/${encodeURIComponent(name)}`);
  downloads = () => this.call<Download[]>("GET", "/api/downloads");
  download = (request: DownloadRequest) => this.call<Download>("POST", "/api/downloads", request);
  pauseDownload = (id: string) => this.call<object>("POST", `/api/downloads/${id}/pause`);
  resumeDownload = (id: string) => this.call<object>("POST", `/api/downloads/${id}/resume`);
  discardDownload = (id: string) => this.call<object>("DELETE", `/api/downloads/${id}`);
  providers = () => this.call<Providers>("GET", "/api/providers");
  saveProfile = (draft: ProfileDraft) => this.call<Profile>("POST", "/api/providers", draft);
  testProfile = (draft: ProfileDraft) => this.call<Connection>("POST", "/api/providers/test", draft);
  discover = (draft: ProfileDraft) => this.call<Connection>("POST", "/api/providers/discover", draft);
  removeProfile = (name: string) => this.call<object>("DELETE", `/api/providers/${encodeURIComponent(name)}`);
  settings = () => this.call<Settings>("GET", "/api/settings");
  changeSettings = (values: Partial<Settings>) => this.call<Settings>("PATCH", "/api/settings", values);
  warm = () => this.call<object>("POST", "/api/warm");
  chats = () => this.call<Chat[]>("GET", "/api/chats");
  createChat = (chat: NewChat) => this.call<Chat>("POST", "/api/chats", chat);
  send = (chat: string, message: Message) => this.call<Started>("POST", `/api/chats/${chat}/messages`, message);
  answer = (chat: string, answer: Answer) => this.call<object>("POST", `/api/chats/${chat}/answer`, answer);
  stop = (chat: string) => this.call<object>("POST", `/api/chats/${chat}/stop`);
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
    let socket: WebSocket;
    let timer: number | undefined;
    let wait = 0;
    const connect = () => {
      const url = `${this.address.url.replace(/^http/, "ws")}/ws?chat=${encodeURIComponent(chat)}`;
      socket = new WebSocket(url, ["osagent", `bearer.${this.address.token}`]);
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
      socket.onmessage = socket.onclose = null;
      socket.close();
    };
  }

  private async call<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    let response: Response;
    try {
      response = await fetch(this.address.url + path, {
        method,
        headers: { Authorization: `Bearer ${encodeURIComponent(this.address.token)}` },
        body: body && JSON.stringify(body),
      });
    } catch {
      throw new GatewayError(0, "OSagent’s service is not answering. Start it again with “osagent serve”.");
    }
    if (response.ok) return response.json();
    const failure: Failure = await response.json();
    throw new GatewayError(response.status, failure.error);
  }
}
