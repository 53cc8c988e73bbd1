import { altering, gateway } from "../app/session";
import type { Automation, AutomationPlan, AutomationRun, Schedule, SchedulePreview } from "../gateway/protocol.gen";

const alter = altering("automations");

export const automations = {
  list: () => gateway.call<Automation[]>("GET", "/api/automations"),
  find: (id: string) => gateway.call<Automation>("GET", `/api/automations/${encodeURIComponent(id)}`),
  runs: (id: string, limit: number) =>
    gateway.call<AutomationRun[]>("GET", `/api/automations/${id}/runs?limit=${limit}`),
  preview: (schedule: Schedule) => gateway.call<SchedulePreview>("POST", "/api/schedule-preview", schedule),
  add: (plan: AutomationPlan) => alter<Automation>("POST", "/api/automations", plan),
  replace: (id: string, plan: AutomationPlan) => alter<Automation>("PUT", `/api/automations/${id}`, plan),
  remove: (id: string) => alter("DELETE", `/api/automations/${id}`),
  pause: (id: string, paused: boolean) => alter("POST", `/api/automations/${id}/${paused ? "pause" : "resume"}`),
  runNow: (id: string) => alter<AutomationRun>("POST", `/api/automations/${id}/runs`),
};
