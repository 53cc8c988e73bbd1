// The pages that the main window shows beside its sidebar, in place of a chat.

import { CalendarClock, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { AutomationsPage } from "../automations/AutomationsPage";

export interface Page {
  id: string;
  title: string;
  icon: LucideIcon;
  /** Its name is what follows the id and a slash, or "". */
  Content: ComponentType<{ name: string }>;
}

export const pages: Page[] = [
  { id: "automations", title: "Automations", icon: CalendarClock, Content: AutomationsPage },
];
