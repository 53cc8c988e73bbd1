import { gateway } from "../app/session";
import type { Document, DocumentRequest, TableQuery, TableResult } from "../gateway/protocol.gen";

export const documents = {
  read: (request: DocumentRequest) => gateway.call<Document>("POST", "/api/documents/read", request),
  query: (query: TableQuery) => gateway.call<TableResult>("POST", "/api/documents/query", query),
};
