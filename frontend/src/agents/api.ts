import { altering, gateway } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Agent, AgentEdit, AgentImport, Revision } from "../gateway/protocol.gen";

const alter = altering("agents");

const pathOf = (name: string) => `/api/agents/${encodeURIComponent(name)}`;

export const agents = {
  list: () => gateway.call<Agent[]>("GET", "/api/agents"),
  save: (name: string, edit: AgentEdit) => alter("PUT", pathOf(name), edit),
  remove: (name: string) => alter("DELETE", pathOf(name)),
  import: (from: AgentImport) => alter<Agent>("POST", "/api/agents", from),
  export: (name: string) => gateway.call<AgentImport>("GET", `${pathOf(name)}/export`),
  saveAs: (name: string, path: string) => gateway.call<object>("POST", `${pathOf(name)}/export`, { path }),
  revisions: () => gateway.call<Revision[]>("GET", "/api/agent-revisions"),
  revert: (revision: number) => alter("POST", `/api/agent-revisions/${revision}/revert`),
};

export const useAgents = () => useFetched(agents.list, "agents");
