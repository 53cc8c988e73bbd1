import { gateway } from "../app/session";
import type { About, Update } from "../gateway/protocol.gen";

export const program = {
  about: () => gateway.call<About>("GET", "/api/about"),
  check: () => gateway.call<Update>("POST", "/api/update/check"),
  update: () => gateway.call<Update>("POST", "/api/update"),
  restart: () => gateway.call<object>("POST", "/api/restart"),
};
