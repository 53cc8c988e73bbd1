import { Bot, Settings } from "lucide-react";
import { useState } from "react";
import { get, useSession } from "../app/session";
import { newChatIn } from "../chat/actions";
import { showSettings } from "../main/navigation";
import type { Option } from "../picker/Options";
import { matching, Picker } from "../picker/Picker";
import { useAgents } from "./api";

export function AgentPicker() {
  const [query, setQuery] = useState("");
  const present = useSession((session) => session.chat.info?.agent ?? "");
  const started = useSession((session) => session.chat.entries.length > 0);
  const option = (agent: string, title: string, detail?: string): Option => ({
    id: `agent ${agent}`,
    title,
    detail,
    icon: Bot,
    keys: agent === present ? "In use" : undefined,
    run: () => newChatIn({ workspace: get().chat.info?.workspace, confineReads: get().chat.info?.confineReads, agent }),
  });
  const options = matching(query.trim(), [
    option("", "OSagent", "The default"),
    ...(useAgents().value ?? []).map(({ name, profile, problem }) =>
      option(name, name, problem ? "Cannot be used" : profile.description),
    ),
    { id: "settings", title: "Add or change agents…", icon: Settings, run: () => showSettings("agents") },
  ]);
  return (
    <Picker
      label="Agent"
      placeholder={started ? "Start a new chat with an agent" : "Choose an agent"}
      {...{ query, setQuery, options }}
      empty="No agent has that name."
    />
  );
}
