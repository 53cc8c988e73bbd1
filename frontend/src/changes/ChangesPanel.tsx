import "./changes.css";
import { X } from "lucide-react";
import { useCallback, useState } from "react";
import { when } from "../app/format";
import { IconButton } from "../app/IconButton";
import { Segmented } from "../app/Segmented";
import { gateway, set, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { openChat } from "../chat/actions";
import { ReceiptCard } from "../receipt/ReceiptCard";

const page = 15;

/** The undo history: every run that changed files, latest first. */
export function ChangesPanel() {
  const chatId = useSession((session) => session.chatId);
  const [scope, setScope] = useState("chat");
  const [limit, setLimit] = useState(page);
  const chat = (scope === "chat" && chatId) || "";
  const { value: runs, problem } = useFetched(
    useCallback(() => gateway.pastRuns({ chat, limit: String(limit) }), [chat, limit]),
    "files",
  );
  const none = chat
    ? "This chat has not changed any files."
    : "Whatever OSagent changes in your files is listed here, and can be undone.";

  return (
    <aside className="changes" aria-label="Changes">
      <header className="pane-header">
        <h2>Changes</h2>
        <span className="spacer" />
        {chatId && (
          <Segmented label="Show" value={scope} options={{ chat: "This chat", all: "All chats" }} onChange={setScope} />
        )}
        <IconButton icon={X} label="Close the changes" onClick={() => set({ changesPanel: false })} />
      </header>
      <div className="past-runs">
        {runs?.map((past) => (
          <article key={past.run}>
            <header>
              <button
                type="button"
                className="quiet"
                disabled={!past.chat}
                title={past.title}
                onClick={() => openChat(past.chat)}
              >
                <bdi>{past.title}</bdi>
              </button>
              <time dateTime={past.time}>{when(past.time)}</time>
            </header>
            <ReceiptCard chat={past.chat ?? "-"} run={past.run} />
          </article>
        ))}
        {(problem || runs?.length === 0) && <p className="none">{problem ?? none}</p>}
        {runs?.length === limit && (
          <button type="button" className="button small" onClick={() => setLimit(limit + page)}>
            Show earlier runs
          </button>
        )}
      </div>
    </aside>
  );
}
