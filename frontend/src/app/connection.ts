// Keeps the page in step with the service.

import { Gateway, GatewayError } from "../gateway/client";
import { gatewayAddress, rememberToken } from "../host/host";
import { attempt, changed, gateway, get, refresh, set, setGateway, type Topic } from "./session";

const topics: Topic[] = [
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
];

let stopWatching = () => {};
let afterConnecting = async () => {};

/** Calls then once the gateway has let the page in, which in a browser may take a token first. */
export function connect(then = afterConnecting): Promise<boolean> {
  afterConnecting = then;
  return attempt(async () => {
    setGateway(new Gateway(await gatewayAddress()));
    await refresh();
    stopWatching();
    stopWatching = gateway.watchAll(({ topic }) => notice(topic), catchUp, checkService);
    await then();
    set({ needsToken: false });
  });
}

function notice(name: string): void {
  const topic = topics.find((known) => known === name);
  if (topic) changed(topic);
  if (topic === "chats" || topic === "automations") changed("inbox");
  if (topic === "settings" || topic === "status") refresh().catch(checkService);
}

function catchUp(): void {
  set({ lost: false });
  for (const topic of topics) notice(topic);
}

/** A restarted service has a new token. */
function checkService(): void {
  set({ lost: true });
  gateway.status().then(
    () => set({ lost: false }),
    (error) => set({ needsToken: error instanceof GatewayError && error.status === 401 }),
  );
}

export async function submitToken(token: string): Promise<void> {
  rememberToken(token);
  await connect();
  if (get().needsToken) set({ problem: "That is not the current token. It changes each time OSagent starts." });
}
