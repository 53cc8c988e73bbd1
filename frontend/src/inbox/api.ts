import { altering, gateway } from "../app/session";
import type { Inbox } from "../gateway/protocol.gen";

const alter = altering("inbox");

export const inbox = {
  list: () => gateway.call<Inbox>("GET", "/api/inbox"),
  see: (item: number) => alter("POST", `/api/inbox/${item}/seen`),
  seeAll: () => alter("POST", "/api/inbox/seen"),
  dismiss: (item: number) => alter("DELETE", `/api/inbox/${item}`),
  dismissAll: () => alter("DELETE", "/api/inbox"),
};
