import { createContext } from "react";
import { altering, gateway } from "../app/session";
import type { Fact, FactEdit, Learnt, Memory, Revision, Summary, TextEdit } from "../gateway/protocol.gen";

const alter = altering("learnt");

/** The shared memory given "", or else an agent's own. */
export function memoryOf(of: string) {
  const at = (path: string, q = "") => `/api/memory${path}?${new URLSearchParams({ of, q })}`;
  return {
    overview: () => gateway.call<Memory>("GET", at("")),
    save: (file: string, edit: TextEdit) => alter("PUT", at(`/files/${file}`), edit),
    revisions: () => gateway.call<Revision[]>("GET", at("/revisions")),
    revert: (revision: number) => alter("POST", at(`/revisions/${revision}/revert`)),
    facts: (q: string) => gateway.call<Fact[]>("GET", at("/facts", q)),
    correct: (fact: number, edit: FactEdit) => alter("PUT", at(`/facts/${fact}`), edit),
    accept: (fact: number) => alter("POST", at(`/facts/${fact}/accept`)),
    forget: (fact: number) => alter("DELETE", at(`/facts/${fact}`)),
    summaries: () => gateway.call<Summary[]>("GET", at("/summaries")),
    summarise: (chat: string, edit: TextEdit) => alter("PUT", at(`/summaries/${chat}`), edit),
    learn: () => alter<Learnt>("POST", at("/learn")),
  };
}

/** The memory that the tab shows. */
export const ShownMemory = createContext(memoryOf(""));
