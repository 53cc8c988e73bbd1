import { gateway } from "../app/session";
import type { Artifact, ArtifactHistory, Location, Preview } from "../gateway/protocol.gen";

export const artifacts = {
  content: async (chat: string, id: string) =>
    (await gateway.fetch("GET", `/api/chats/${chat}/artifacts/${id}`)).blob(),
  preview: (chat: string, id: string) => gateway.call<Preview>("GET", `/api/chats/${chat}/artifacts/${id}/preview`),
  history: (chat: string, id: string) =>
    gateway.call<ArtifactHistory>("GET", `/api/chats/${chat}/artifacts/${id}/history`),
  restore: (chat: string, id: string) => gateway.call<Artifact>("POST", `/api/chats/${chat}/artifacts/${id}/restore`),
  act: (chat: string, id: string, action: "open" | "reveal" | "save", place?: Location) =>
    gateway.call<object>("POST", `/api/chats/${chat}/artifacts/${id}/${action}`, place),
};
