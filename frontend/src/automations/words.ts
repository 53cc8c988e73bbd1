import { CalendarClock, FolderDown, HeartPulse, type LucideIcon, Webhook } from "lucide-react";
import { count } from "../app/format";
import type { Automation, AutomationPlan, AutomationRun } from "../gateway/protocol.gen";

export type Kind = "schedule" | "heartbeat" | "watch" | "webhook";

export const kinds: Record<Kind, { title: string; about: string; example: string; icon: LucideIcon }> = {
  schedule: {
    title: "Schedule",
    about: "Runs at set times, or once.",
    example: "Summarise this week’s notes into summary.md.",
    icon: CalendarClock,
  },
  heartbeat: {
    title: "Heartbeat",
    about: "Checks on something regularly, and speaks up only when there is news.",
    example: "Tell me if any disk is more than 90% full.",
    icon: HeartPulse,
  },
  watch: {
    title: "Folder watcher",
    about: "Runs when files land in a folder.",
    example: "Move each new file into a subfolder for its kind: Documents, Images or Other.",
    icon: FolderDown,
  },
  webhook: {
    title: "Webhook",
    about: "Runs when another program sends a signed request.",
    example: "Say in two lines what this build report means.",
    icon: Webhook,
  },
};

export function kindOf({ schedule, watch }: AutomationPlan): Kind {
  if (schedule) return schedule.heartbeat ? "heartbeat" : "schedule";
  return watch ? "watch" : "webhook";
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** What it will do next, or why nothing. */
export function standing({ paused, next, plan }: Automation): string {
  if (paused) return "paused";
  if (next?.[0]) return `next ${next[0].words}`;
  return plan.schedule ? "no more runs" : "";
}

const states: Record<string, string> = { finished: "done", partial: "partly done", waiting: "needs you" };

export const stateOf = ({ state, times }: AutomationRun) =>
  capitalised(states[state] ?? state) + (times > 1 ? ` ${count(times, "time")}` : "");

export const isTrouble = ({ state }: AutomationRun) =>
  ["waiting", "partial", "failed", "interrupted", "missed"].includes(state);
