import { changed, gateway } from "../app/session";
import type { Automation, AutomationPlan, AutomationRun, Schedule, SchedulePreview } from "../gateway/protocol.gen";

const alter = <Reply = object>(method: string, path: string, body?: object) =>
  gateway.call<Reply>(method, `/api/automations${path}`, body).finally(() => changed("automations"));

export const automations = {
  list: () => gateway.call<Automation[]>("GET", "/api/automations"),
  find: (id: string) => gateway.call<Automation>("GET", `/api/automations/${encodeURIComponent(id)}`),
  runs: (id: string, limit: number) =>
    gateway.call<AutomationRun[]>("GET", `/api/automations/${id}/runs?limit=${limit}`),
  preview: (schedule: Schedule) => gateway.call<SchedulePreview>("POST", "/api/schedule-preview", schedule),
  add: (plan: AutomationPlan) => alter<Automation>("POST", "", plan),
  replace: (id: string, plan: AutomationPlan) => alter<Automation>("PUT", `/${id}`, plan),
  remove: (id: string) => alter("DELETE", `/${id}`),
  pause: (id: string, paused: boolean) => alter("POST", `/${id}/${paused ? "pause" : "resume"}`),
  runNow: (id: string) => alter<AutomationRun>("POST", `/${id}/runs`),
};
