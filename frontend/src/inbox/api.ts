import { changed, gateway } from "../app/session";
import type { Inbox } from "../gateway/protocol.gen";

const alter = (method: string, path: string) =>
  gateway.call<object>(method, `/api/inbox${path}`).finally(() => changed("inbox"));

export const inbox = {
  list: () => gateway.call<Inbox>("GET", "/api/inbox"),
  see: (item: number) => alter("POST", `/${item}/seen`),
  seeAll: () => alter("POST", "/seen"),
  dismiss: (item: number) => alter("DELETE", `/${item}`),
  clear: () => alter("DELETE", ""),
};
