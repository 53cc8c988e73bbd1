import { altering, gateway } from "../app/session";
import type { Hook, NewHook, NewUserTool, ScriptLanguage, UserTool } from "../gateway/protocol.gen";

const alter = altering("settings");

const pathOf = ({ file }: UserTool) => `/api/user-tools/${encodeURIComponent(file)}`;

export const userTools = {
  list: () => gateway.call<UserTool[]>("GET", "/api/user-tools"),
  add: (tool: NewUserTool) => alter<UserTool>("POST", "/api/user-tools", tool),
  trust: (tool: UserTool, trusted: boolean) => alter("PATCH", pathOf(tool), { trusted }),
  remove: (tool: UserTool) => alter<UserTool>("DELETE", pathOf(tool)),
};

export const hooks = {
  list: () => gateway.call<Hook[]>("GET", "/api/hooks"),
  add: (hook: NewHook) => alter("POST", "/api/hooks", hook),
  enable: ({ number }: Hook, enabled: boolean) => alter("PATCH", `/api/hooks/${number}`, { enabled }),
  remove: ({ number }: Hook) => alter("DELETE", `/api/hooks/${number}`),
};

export const scriptLanguages = () => gateway.call<ScriptLanguage[]>("GET", "/api/script-languages");
