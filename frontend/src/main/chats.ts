// What can be done to a chat from its menu.

import { baseName } from "../app/format";
import { attempt, changed, gateway, get } from "../app/session";
import { newChat } from "../chat/actions";
import type { Chat, ChatChange } from "../gateway/protocol.gen";
import { saveText } from "../host/files";

/** A chat has its title from its first message. */
export const titleOf = ({ title, workspace }: Chat) =>
  title || (workspace ? `Draft in ${baseName(workspace)}` : "Draft");

export const changeChat = (id: string, change: ChatChange) =>
  attempt(async () => {
    await gateway.changeChat(id, change);
    changed("chats");
  });

export const deleteChat = (id: string) =>
  attempt(async () => {
    await gateway.deleteChat(id);
    if (id === get().chatId) newChat();
    changed("chats");
  });

export const exportChat = (id: string) =>
  attempt(async () => {
    const { name, markdown } = await gateway.exportChat(id);
    await saveText(name, markdown, (path) => gateway.saveExport(id, path));
  });
