import { Archive, LogOut, Search, Settings, SquarePen } from "lucide-react";
import { Fragment, useCallback, useState } from "react";
import { daysAgo } from "../app/format";
import { IconButton } from "../app/IconButton";
import { gateway, set, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { newChat } from "../chat/actions";
import { shortcut } from "../commands/keys";
import type { Chat } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { signOut } from "../signin/signOut";
import { ChatRow } from "./ChatRow";
import { showPage, showSettings } from "./navigation";
import { pages } from "./pages";

const page = 100;
/** The most that the gateway lists at once. Search reaches the rest. */
const most = 1000;

function groupOf({ pinned, updatedAt }: Chat): string {
  const days = daysAgo(updatedAt);
  if (pinned) return "Pinned";
  if (days <= 1) return days <= 0 ? "Today" : "Yesterday";
  return days < 7 ? "This week" : "Earlier";
}

export function Sidebar() {
  const [query, setQuery] = useState("");
  const [archived, setArchived] = useState(false);
  const [limit, setLimit] = useState(page);
  const shown = useSession((session) => session.page?.split("/")[0]);
  const q = query.trim();
  const { value: chats, problem } = useFetched(
    useCallback(() => gateway.chats({ q, archived: String(archived), limit: String(limit) }), [q, archived, limit]),
    "chats",
  );
  const heading = (chat?: Chat) => chat && (q ? "Found" : archived ? "Archived" : groupOf(chat));
  const none = q ? "No chat has those words." : archived ? "No chat is archived." : "Your chats will be listed here.";

  return (
    <>
      <nav className="sidebar" aria-label="Chats">
        <button type="button" className="side-item" onClick={newChat}>
          <SquarePen /> New chat <kbd aria-hidden>{shortcut("N")}</kbd>
        </button>
        {pages.map(({ id, title, icon: Icon, Count }) => (
          <button key={id} type="button" className="side-item" aria-current={id === shown} onClick={() => showPage(id)}>
            <Icon /> {title} {Count && <Count />}
          </button>
        ))}
        <label className="side-item search">
          <Search />
          <input
            aria-label="Search chats"
            placeholder="Search"
            dir="auto"
            value={query}
            onChange={(event) => setQuery(event.target.value)}
            onKeyDown={(event) => event.key === "Escape" && setQuery("")}
          />
        </label>
        <div className="chat-list">
          {chats?.map((chat, i) => (
            <Fragment key={chat.id}>
              {heading(chat) !== heading(chats[i - 1]) && <h2>{heading(chat)}</h2>}
              <ChatRow chat={chat} />
            </Fragment>
          ))}
          {(problem || chats?.length === 0) && <p className="none">{problem ?? none}</p>}
          {chats?.length === limit && limit < most && (
            <button type="button" className="side-item muted" onClick={() => setLimit(Math.min(limit * 3, most))}>
              Show more
            </button>
          )}
        </div>
        <footer>
          <button type="button" className="side-item" onClick={() => showSettings("general")}>
            <Settings /> Settings
          </button>
          <IconButton icon={Archive} label="Archived chats" pressed={archived} onClick={() => setArchived(!archived)} />
          {!bridge && <IconButton icon={LogOut} label="Sign out" onClick={signOut} />}
        </footer>
      </nav>
      <div className="scrim" aria-hidden onClick={() => set({ sidebar: false })} />
    </>
  );
}
