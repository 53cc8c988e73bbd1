import { altering, gateway } from "../app/session";
import type { Key } from "../gateway/protocol.gen";

const alter = altering("keys");

export const keys = {
  list: () => gateway.call<Key[]>("GET", "/api/keys"),
  add: (request: Omit<Key, "id" | "hint" | "created">) => alter<Key>("POST", "/api/keys", request),
  revoke: (id: number) => alter("DELETE", `/api/keys/${id}`),
  description: async () => JSON.stringify(await gateway.call<object>("GET", "/api/openapi.json"), undefined, 2),
};
