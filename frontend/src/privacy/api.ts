import { gateway } from "../app/session";
import type { FilteredText, SentRequest } from "../gateway/protocol.gen";

export const privacy = {
  try: (text: string) => gateway.call<FilteredText>("POST", "/api/privacy/try", { text }),
  sent: () => gateway.call<SentRequest[]>("GET", "/api/privacy/sent"),
  request: (id: number) => gateway.call<FilteredText>("GET", `/api/privacy/sent/${id}`),
  clear: () => gateway.call<object>("DELETE", "/api/privacy/sent"),
};
