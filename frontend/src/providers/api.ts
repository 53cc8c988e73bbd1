import { gateway } from "../app/session";
import type { Connection, Nearby, Provider, ProviderDraft, Providers } from "../gateway/protocol.gen";

export const savedProviders = {
  list: () => gateway.call<Providers>("GET", "/api/providers"),
  nearby: () => gateway.call<Nearby[]>("GET", "/api/providers/nearby"),
  save: (draft: ProviderDraft) => gateway.call<Provider>("POST", "/api/providers", draft),
  test: (draft: ProviderDraft) => gateway.call<Connection>("POST", "/api/providers/test", draft),
  discover: (draft: ProviderDraft) => gateway.call<Connection>("POST", "/api/providers/discover", draft),
  remove: (name: string) => gateway.call<object>("DELETE", `/api/providers/${encodeURIComponent(name)}`),
};
