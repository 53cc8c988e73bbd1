import { altering, attempt, gateway } from "../app/session";
import type { EmbeddingChoice, Found, Knowledge, KnowledgeFiles, Source } from "../gateway/protocol.gen";

const route = (path: string, query: Record<string, string>) => `/api/knowledge/${path}?${new URLSearchParams(query)}`;

const change = (method: string, path: string, body?: object) =>
  attempt(() => altering("knowledge")(method, path, body));

export const fetchKnowledge = () => gateway.call<Knowledge>("GET", "/api/knowledge");
export const fetchProblems = () => gateway.call<KnowledgeFiles>("GET", route("files", { problems: "true" }));
export const search = (q: string) => gateway.call<Found>("GET", route("search", { q }));

export const addFolder = (path: string) => change("POST", "/api/knowledge/folders", { path });
export const removeFolder = (path: string) => change("DELETE", route("folders", { path }));
export const rebuild = () => change("POST", "/api/knowledge/rebuild");
export const chooseEmbeddings = (choice: EmbeddingChoice) => change("PUT", "/api/knowledge/embeddings", choice);
export const openSource = (source: Source) => attempt(() => gateway.call("POST", "/api/knowledge/open", source));
