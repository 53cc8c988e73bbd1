// Keeps the page in step with the service.

import { Gateway, GatewayError } from "../gateway/client";
import { gatewayAddress } from "../host/host";
import { attempt, changed, gateway, refresh, set, setGateway, topics } from "./session";

let stopWatching = () => {};
let afterConnecting = async () => {};

/** Calls then the first time that the gateway lets the page in, which in a browser may take a sign-in. */
export function connect(then = afterConnecting): Promise<boolean> {
  afterConnecting = then;
  return attempt(async () => {
    const address = await gatewayAddress();
    if (gateway)
      gateway.address = address; // the open chat's socket comes back by itself
    else setGateway(new Gateway(address));
    await refresh();
    stopWatching();
    stopWatching = gateway.watchAll(({ topic }) => notice(topic), catchUp, checkService);
    await then();
    afterConnecting = async () => {};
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

/** A restarted service knows no earlier sign-in. */
function checkService(): void {
  set({ lost: true });
  gateway.status().then(
    () => set({ lost: false }),
    (error) => set({ needsToken: error instanceof GatewayError && error.status === 401 }),
  );
}
