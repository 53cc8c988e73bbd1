import { Cloud, Cpu, Download, Server } from "lucide-react";
import { useState } from "react";
import { size, whereItRuns } from "../app/format";
import { chooseModel } from "../app/session";
import { useFetched } from "../app/useFetched";
import { showSettings } from "../main/navigation";
import type { Option } from "../picker/Options";
import { matching, Picker } from "../picker/Picker";
import { savedProviders } from "../providers/api";
import { localModels } from "./api";

async function fetchOptions(): Promise<Option[]> {
  const [{ installed = [] }, { providers = [] }] = await Promise.all([localModels.list(), savedProviders.list()]);
  const mark = (inUse?: boolean) => (inUse ? "In use" : undefined);
  return [
    ...installed
      .filter(({ problem }) => !problem)
      .map(({ name, title, bytes, inUse }) => ({
        id: `file/${name}`,
        title,
        detail: `${size(bytes)} · on this computer`,
        icon: Cpu,
        keys: mark(inUse),
        run: () => chooseModel({ file: name }),
      })),
    ...providers.map(({ name, model, remoteHost, inUse }) => ({
      id: `provider/${name}`,
      title: model,
      detail: `${name} · ${whereItRuns(remoteHost)}`,
      icon: remoteHost ? Cloud : Cpu,
      keys: mark(inUse),
      run: () => chooseModel({ provider: name }),
    })),
    { id: "models", title: "Download a model…", icon: Download, run: () => showSettings("models") },
    { id: "providers", title: "Connect to a server…", icon: Server, run: () => showSettings("providers") },
  ];
}

export function ModelPicker() {
  const [query, setQuery] = useState("");
  const { value, problem } = useFetched(fetchOptions, "settings");
  return (
    <Picker
      label="Model"
      placeholder="Choose a model"
      {...{ query, setQuery }}
      options={matching(query.trim(), value ?? [])}
      empty={problem ?? (value ? "No model has that name." : "Loading…")}
    />
  );
}
