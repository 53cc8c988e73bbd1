import { changed, gateway } from "../app/session";
import type { Fact, FactEdit, Learnt, Memory, Revision, Summary, TextEdit } from "../gateway/protocol.gen";

/** Changes what has been learnt, and has all that shows it fetched again. */
export const alter = <Reply = object>(method: string, path: string, body?: object) =>
  gateway.call<Reply>(method, path, body).finally(() => changed("learnt"));

export const memory = {
  overview: () => gateway.call<Memory>("GET", "/api/memory"),
  save: (file: string, edit: TextEdit) => alter("PUT", `/api/memory/files/${file}`, edit),
  history: () => gateway.call<Revision[]>("GET", "/api/memory/revisions"),
  revert: (revision: number) => alter("POST", `/api/memory/revisions/${revision}/revert`),
  facts: (q: string) => gateway.call<Fact[]>("GET", `/api/memory/facts?${new URLSearchParams({ q })}`),
  correct: (fact: number, edit: FactEdit) => alter("PUT", `/api/memory/facts/${fact}`, edit),
  accept: (fact: number) => alter("POST", `/api/memory/facts/${fact}/accept`),
  forget: (fact: number) => alter("DELETE", `/api/memory/facts/${fact}`),
  summaries: () => gateway.call<Summary[]>("GET", "/api/memory/summaries"),
  summarise: (chat: string, edit: TextEdit) => alter("PUT", `/api/memory/summaries/${chat}`, edit),
  learn: () => alter<Learnt>("POST", "/api/memory/learn"),
};
