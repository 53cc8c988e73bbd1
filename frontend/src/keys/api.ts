import { changed, gateway } from "../app/session";
import type { Key } from "../gateway/protocol.gen";

export const keys = {
  list: () => gateway.call<Key[]>("GET", "/api/keys"),
  add: (request: Omit<Key, "id" | "hint" | "created">) =>
    gateway.call<Key>("POST", "/api/keys", request).finally(() => changed("keys")),
  revoke: (id: number) => gateway.call<object>("DELETE", `/api/keys/${id}`).finally(() => changed("keys")),
  description: async () => JSON.stringify(await gateway.call<object>("GET", "/api/openapi.json"), undefined, 2),
};
