import { MessageSquare } from "lucide-react";
import { useCallback, useState } from "react";
import { when } from "../app/format";
import { gateway, set } from "../app/session";
import { useFetched } from "../app/useFetched";
import { openChat } from "../chat/actions";
import { titleOf } from "../main/chats";
import { showSettings } from "../main/navigation";
import type { Option } from "../picker/Options";
import { matching, Picker } from "../picker/Picker";
import { tabs } from "../settings/tabs";
import { commands } from "./commands";
import { shortcut } from "./keys";

export function Palette() {
  const [query, setQuery] = useState("");
  const q = query.trim();
  const found = useFetched(useCallback(async () => ({ q, chats: await gateway.chats({ q, limit: "8" }) }), [q])).value;
  const actions = commands()
    .filter(({ name }) => name !== "find")
    .map(
      ({ name, title, icon, keys, run }): Option => ({
        id: name,
        title,
        icon,
        keys: keys && shortcut(keys),
        run() {
          set({ picker: undefined });
          void run();
        },
      }),
    );
  const pages = tabs.map(
    ({ id, title, icon }): Option => ({
      id: `settings/${id}`,
      title,
      detail: "Settings",
      icon,
      run: () => showSettings(id),
    }),
  );
  const chats = (found?.q === q ? found.chats : []).map(
    (chat): Option => ({
      id: chat.id,
      title: titleOf(chat),
      detail: chat.match ?? when(chat.updatedAt),
      icon: MessageSquare,
      run: () => openChat(chat.id),
    }),
  );
  return (
    <Picker
      label="Command or chat"
      placeholder="Type a command, or search your chats"
      {...{ query, setQuery }}
      options={[...matching(q, q ? [...actions, ...pages] : actions), ...chats]}
      empty={found?.q === q ? "Nothing matches that." : "Searching…"}
    />
  );
}
