import { altering, gateway } from "../app/session";
import type { MCPAdded, MCPAddition, MCPChange, MCPLog, MCPServer } from "../gateway/protocol.gen";

const alter = altering("mcp");

const pathOf = (name: string) => `/api/mcp/${encodeURIComponent(name)}`;

export const servers = {
  list: () => gateway.call<MCPServer[]>("GET", "/api/mcp"),
  /** Also starts them, one by one so as to leave the browser its few connections. Their rows show how that goes. */
  async add(addition: MCPAddition) {
    const added = await alter<MCPAdded>("POST", "/api/mcp", addition);
    void (async () => {
      for (const name of added.names) await servers.restart(name).catch(() => {});
    })();
    return added;
  },
  change: (name: string, change: MCPChange) => alter("PATCH", pathOf(name), change),
  remove: (name: string) => alter("DELETE", pathOf(name)),
  restart: (name: string) => alter<MCPServer>("POST", `${pathOf(name)}/restart`),
  log: (name: string) => gateway.call<MCPLog>("GET", `${pathOf(name)}/log`),
  signIn: (name: string) => alter("POST", `${pathOf(name)}/sign-in`),
  signOut: (name: string) => alter("DELETE", `${pathOf(name)}/sign-in`),
};
