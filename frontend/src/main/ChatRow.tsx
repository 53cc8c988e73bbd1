import { Menu } from "@base-ui/react/menu";
import {
  Archive,
  ArchiveRestore,
  CircleHelp,
  Download,
  Ellipsis,
  LoaderCircle,
  Pencil,
  Pin,
  PinOff,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { Dialog } from "../app/Dialog";
import { useSession } from "../app/session";
import { openChat } from "../chat/actions";
import { isComposing } from "../commands/keys";
import type { Chat } from "../gateway/protocol.gen";
import { changeChat, deleteChat, exportChat, titleOf } from "./chats";

export function ChatRow({ chat }: { chat: Chat }) {
  const { id, state, pinned, archived, match } = chat;
  const title = titleOf(chat);
  const current = useSession((session) => session.chatId === id && !session.page);
  const [doing, setDoing] = useState<"menu" | "rename" | "delete">();
  const done = () => setDoing(undefined);
  if (doing === "rename") return <Rename chat={chat} done={done} />;

  const items = [
    { label: "Rename", icon: Pencil, run: () => setDoing("rename") },
    { label: pinned ? "Unpin" : "Pin", icon: pinned ? PinOff : Pin, run: () => changeChat(id, { pinned: !pinned }) },
    {
      label: archived ? "Unarchive" : "Archive",
      icon: archived ? ArchiveRestore : Archive,
      run: () => changeChat(id, { archived: !archived }),
    },
    { label: "Export as Markdown", icon: Download, run: () => exportChat(id) },
    { label: "Delete…", icon: Trash2, run: () => setDoing("delete") },
  ];
  return (
    <div className="chat-row">
      <button
        type="button"
        className="side-item"
        aria-current={current}
        title={title}
        onClick={() => openChat(id)}
        onContextMenu={(event) => {
          event.preventDefault();
          setDoing("menu");
        }}
      >
        <span className="chat-words">
          <span dir="auto">{title}</span>
          {match && <small dir="auto">{match}</small>}
        </span>
        {state === "running" && <LoaderCircle className="spinning" role="img" aria-label="Working" />}
        {state === "waiting" && <CircleHelp className="warning" role="img" aria-label="Needs you" />}
      </button>
      <Menu.Root
        open={doing === "menu"}
        onOpenChange={(open) => setDoing((now) => (open ? "menu" : now === "menu" ? undefined : now))}
      >
        <Menu.Trigger className="icon-button" aria-label={`Options for ${title}`}>
          <Ellipsis />
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Positioner align="start" sideOffset={4} className="floating">
            <Menu.Popup className="menu">
              {items.map(({ label, icon: Icon, run }) => (
                <Menu.Item key={label} onClick={run}>
                  <Icon /> {label}
                </Menu.Item>
              ))}
            </Menu.Popup>
          </Menu.Positioner>
        </Menu.Portal>
      </Menu.Root>
      {doing === "delete" && <Deletion chat={chat} done={done} />}
    </div>
  );
}

function select(field: HTMLInputElement | null): void {
  field?.focus();
  field?.select();
}

function Rename({ chat, done }: { chat: Chat; done: () => void }) {
  const save = async ({ value }: HTMLInputElement) => {
    if (value.trim() && value !== chat.title) await changeChat(chat.id, { title: value.trim() });
    done();
  };
  return (
    <input
      ref={select}
      className="rename"
      aria-label="Chat’s name"
      dir="auto"
      maxLength={200}
      defaultValue={chat.title}
      onBlur={(event) => save(event.target)}
      onKeyDown={({ key, currentTarget, nativeEvent }) => {
        if (isComposing(nativeEvent)) return;
        if (key === "Escape") currentTarget.value = chat.title;
        if (key === "Escape" || key === "Enter") currentTarget.blur();
      }}
    />
  );
}

function Deletion({ chat, done }: { chat: Chat; done: () => void }) {
  return (
    <Dialog label="Delete the chat" className="confirm" close={done}>
      <div>
        <h2>
          Delete “<bdi>{titleOf(chat)}</bdi>”?
        </h2>
        <p>
          Its messages and the files that it shared are deleted.
          {!chat.workspace && " So is its scratch folder, with any file that was moved there."} What it changed can
          still be undone in Changes, which keeps copies until you free them.
        </p>
        <div className="actions">
          <button type="button" className="button" onClick={done}>
            Cancel
          </button>
          <button type="button" className="button destructive" onClick={() => deleteChat(chat.id).then(done)}>
            Delete
          </button>
        </div>
      </div>
    </Dialog>
  );
}
