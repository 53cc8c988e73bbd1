import { AgentPicker } from "../agents/AgentPicker";
import { useSession } from "../app/session";
import { Palette } from "../commands/Palette";
import { ModelPicker } from "../models/ModelPicker";
import { FolderPicker } from "../workspace/FolderPicker";

const pickers = { commands: Palette, folder: FolderPicker, model: ModelPicker, agent: AgentPicker };

export function OpenPicker() {
  const picker = useSession((session) => session.picker);
  const Open = picker && pickers[picker];
  return Open && <Open />;
}
