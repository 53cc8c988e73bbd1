// The pages that the main window shows beside its sidebar, in place of a chat.

import { CalendarClock, ChartNoAxesGantt, Inbox, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { ActivityPage } from "../activity/ActivityPage";
import { AutomationsPage } from "../automations/AutomationsPage";
import { InboxCount } from "../inbox/InboxCount";
import { InboxPage } from "../inbox/InboxPage";

export interface Page {
  id: string;
  title: string;
  icon: LucideIcon;
  /** Its name is what follows the id and a slash, or "". */
  Content: ComponentType<{ name: string }>;
  /** Follows its title in the sidebar. */
  Count?: ComponentType;
}

export const pages: Page[] = [
  { id: "inbox", title: "Inbox", icon: Inbox, Content: InboxPage, Count: InboxCount },
  { id: "automations", title: "Automations", icon: CalendarClock, Content: AutomationsPage },
  { id: "activity", title: "Activity", icon: ChartNoAxesGantt, Content: ActivityPage },
];
