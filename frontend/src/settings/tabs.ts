import {
  Archive,
  Bot,
  Brain,
  Cpu,
  EyeOff,
  FileText,
  Info,
  KeyRound,
  Library,
  ListChecks,
  type LucideIcon,
  MessageCircle,
  Plug,
  Puzzle,
  Server,
  ShieldCheck,
  SlidersHorizontal,
  Stethoscope,
  Wrench,
} from "lucide-react";
import type { ComponentType } from "react";
import { AboutTab } from "../about/AboutTab";
import { AgentsTab } from "../agents/AgentsTab";
import { BackupTab } from "../backup/BackupTab";
import { ChannelsTab } from "../channels/ChannelsTab";
import { DocumentsTab } from "../documents/DocumentsTab";
import { ExtensionsTab } from "../extending/ExtensionsTab";
import { ApiTab } from "../keys/ApiTab";
import { KnowledgeTab } from "../knowledge/KnowledgeTab";
import { McpTab } from "../mcp/McpTab";
import { MemoryTab } from "../memory/MemoryTab";
import { ModelsTab } from "../models/ModelsTab";
import { PrivacyTab } from "../privacy/PrivacyTab";
import { ProvidersTab } from "../providers/ProvidersTab";
import { SkillsTab } from "../skills/SkillsTab";
import { DiagnosticsTab } from "./DiagnosticsTab";
import { GeneralTab } from "./GeneralTab";
import { SafetyTab } from "./SafetyTab";
import { ToolsTab } from "./ToolsTab";

interface Tab<Id> {
  /** Lower-case letters, digits and hyphens. Links name the tab as "settings/ID". */
  id: Id;
  title: string;
  icon: LucideIcon;
  Content: ComponentType;
  /** Set if it is of use while config.json is broken, when the others give way to a note. */
  withoutConfig?: boolean;
}

const listed = <const Id extends string>(all: [Tab<Id>, ...Tab<Id>[]]) => all;

/** A line here gives a tab its place in the settings and in the palette, and lets showSettings name it. */
export const tabs = listed([
  { id: "general", title: "General", icon: SlidersHorizontal, Content: GeneralTab },
  { id: "models", title: "Models", icon: Cpu, Content: ModelsTab },
  { id: "providers", title: "Providers", icon: Server, Content: ProvidersTab },
  { id: "agents", title: "Agents", icon: Bot, Content: AgentsTab },
  { id: "memory", title: "Memory", icon: Brain, Content: MemoryTab },
  { id: "skills", title: "Skills", icon: ListChecks, Content: SkillsTab },
  { id: "documents", title: "Documents", icon: FileText, Content: DocumentsTab },
  { id: "knowledge", title: "Knowledge", icon: Library, Content: KnowledgeTab },
  { id: "tools", title: "Tools", icon: Wrench, Content: ToolsTab },
  { id: "mcp", title: "MCP", icon: Plug, Content: McpTab },
  { id: "extensions", title: "Extensions", icon: Puzzle, Content: ExtensionsTab },
  { id: "channels", title: "Channels", icon: MessageCircle, Content: ChannelsTab },
  { id: "safety", title: "Safety", icon: ShieldCheck, Content: SafetyTab },
  { id: "privacy", title: "Privacy", icon: EyeOff, Content: PrivacyTab },
  { id: "api", title: "HTTP API", icon: KeyRound, Content: ApiTab },
  { id: "backup", title: "Backup", icon: Archive, Content: BackupTab, withoutConfig: true },
  { id: "diagnostics", title: "Diagnostics", icon: Stethoscope, Content: DiagnosticsTab, withoutConfig: true },
  { id: "about", title: "About", icon: Info, Content: AboutTab, withoutConfig: true },
]);

export type TabId = (typeof tabs)[number]["id"];
