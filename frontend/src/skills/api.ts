import { altering, gateway } from "../app/session";
import type { Revision, Skill, SkillChange, SkillDraft, SkillText, TextEdit } from "../gateway/protocol.gen";

const alter = altering("learnt");
const at = (name: string) => `/api/skills/${encodeURIComponent(name)}`;

export const skills = {
  list: (q = "") => gateway.call<Skill[]>("GET", `/api/skills?${new URLSearchParams({ q })}`),
  text: (name: string) => gateway.call<SkillText>("GET", at(name)),
  save: (name: string, edit: TextEdit) => alter("PUT", at(name), edit),
  change: (name: string, change: SkillChange) => alter("PATCH", at(name), change),
  remove: (name: string) => alter("DELETE", at(name)),
  revisions: (name: string) => gateway.call<Revision[]>("GET", `${at(name)}/revisions`),
  revert: (revision: number) => alter("POST", `/api/skills/revisions/${revision}/revert`),
  drafts: () => gateway.call<SkillDraft[]>("GET", "/api/skill-drafts"),
  import: (source: string) => alter<SkillDraft[]>("POST", "/api/skill-drafts", { source }),
  accept: (draft: string, edit: TextEdit) => alter("POST", `/api/skill-drafts/${draft}/accept`, edit),
  discard: (draft: string) => alter("DELETE", `/api/skill-drafts/${draft}`),
};
