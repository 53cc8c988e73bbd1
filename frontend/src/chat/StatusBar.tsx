import "./status.css";
import { Bot, Cloud, Cpu, Folder, FolderLock, Globe, ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useAgents } from "../agents/api";
import { baseName, whereItRuns, withTilde } from "../app/format";
import { set, useSession } from "../app/session";
import { shortcut } from "../commands/keys";
import { showSettings } from "../main/navigation";
import { Meter } from "./Meter";

/** Says which model answers, where it works, and whether anything can leave this computer. */
export function StatusBar({ children }: { children?: ReactNode }) {
  const status = useSession((session) => session.status);
  const info = useSession((session) => session.chat.info);
  const network = useSession((session) => session.settings?.["sandbox.allowNetwork"]);
  const agent = useAgents().value?.find(({ name }) => name === info?.agent);
  if (!status) return null;
  const ownModel = agent?.profile.provider || agent?.profile.model;
  const { model, remoteHost, filtered } = ownModel ? agent : status;
  return (
    <footer className="status-bar">
      {info?.agent && (
        <button type="button" className="quiet place" title="Choose an agent" onClick={() => set({ picker: "agent" })}>
          <Bot />
          <span>{info.agent}</span>
        </button>
      )}
      <button
        type="button"
        className="quiet model"
        title="Change the model"
        onClick={() => (ownModel ? showSettings("agents") : set({ picker: "model" }))}
      >
        {remoteHost ? <Cloud /> : <Cpu />}
        <span>{model || "Choose a model"}</span>
        {model && (
          <span className="whereabouts">
            · {whereItRuns(remoteHost)}
            {filtered && ", filtered"}
          </span>
        )}
      </button>
      <button
        type="button"
        className="quiet place"
        title={`${withTilde(info?.workspace || "Work in a folder", status.home)} (${shortcut("O")})`}
        onClick={() => set({ picker: "folder" })}
      >
        {info?.confineReads ? <FolderLock /> : <Folder />}
        <span>{info?.workspace ? baseName(info.workspace) : "Scratch folder"}</span>
      </button>
      {(status.sandboxProblem || network) && (
        <button type="button" className="quiet warning" onClick={() => showSettings("safety")}>
          {status.sandboxProblem ? <ShieldAlert /> : <Globe />}
          {status.sandboxProblem ? "No sandbox" : "Network on"}
        </button>
      )}
      <span className="spacer" />
      <Meter />
      {children}
    </footer>
  );
}
