import { Folder, FolderClock, FolderDot, FolderOpen } from "lucide-react";
import { useCallback, useState } from "react";
import { baseName, withTilde } from "../app/format";
import { gateway, get, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { newChatIn } from "../chat/actions";
import { bridge } from "../host/host";
import type { Option } from "../picker/Options";
import { matching, Picker } from "../picker/Picker";

const mostRecent = 5;

const fetchRecent = async () => [...new Set((await gateway.chats()).map((chat) => chat.workspace))];

export function FolderPicker() {
  const { home, folders: usual = [] } = useSession((session) => session.status) ?? {};
  const started = useSession((session) => session.chat.entries.length > 0);
  const [confineReads, setConfineReads] = useState(get().chat.info?.confineReads ?? false);
  const [query, setQuery] = useState("");
  const typed = query.trim();
  const isPath = /^([~/\\]|\w:)/.test(typed);
  const recent = (useFetched(fetchRecent).value ?? []).filter((path) => path && !usual.includes(path));
  const completions = useFetched(useCallback(async () => (isPath ? gateway.files("", typed) : []), [isPath, typed]));

  const choose = (workspace: string) => newChatIn({ workspace, confineReads, agent: get().chat.info?.agent });
  const folder = (path: string): Option => ({
    id: path,
    title: baseName(path),
    detail: withTilde(path, home),
    icon: recent.includes(path) ? FolderClock : Folder,
    run: () => choose(path),
  });
  const browse = async () => {
    const picked = await bridge?.PickFolder();
    if (picked) await choose(picked);
  };
  const options: Option[] = isPath
    ? [
        { id: "typed", title: typed, icon: FolderOpen, run: () => choose(typed) },
        ...(completions.value ?? []).filter((each) => each.folder).map(({ path }) => folder(path)),
      ]
    : matching(typed, [
        ...[...recent.slice(0, mostRecent), ...usual].map(folder),
        {
          id: "scratch",
          title: "Scratch folder",
          detail: "Empty, and private to this chat",
          icon: FolderDot,
          run: () => choose(""),
        },
      ]);
  if (bridge) options.push({ id: "browse", title: "Browse…", icon: FolderOpen, run: browse });

  return (
    <Picker
      label="Folder"
      placeholder={`${started ? "Start a new chat in" : "Work in"} a folder, such as ~/projects/site`}
      {...{ query, setQuery, options }}
      empty="Type the folder’s path, starting with ~/ or /."
    >
      <p>It can change files there without asking, and every change can be undone.</p>
      <label className="option">
        <input type="checkbox" checked={confineReads} onChange={(event) => setConfineReads(event.target.checked)} />
        Keep it from reading outside
      </label>
    </Picker>
  );
}
