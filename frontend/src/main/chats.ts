// What can be done to a chat from its menu.

import { attempt, changed, gateway, get } from "../app/session";
import { newChat } from "../chat/actions";
import type { ChatChange } from "../gateway/protocol.gen";
import { bridge, download } from "../host/host";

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
    if (!bridge) return download(name, new Blob([markdown]));
    const path = await bridge.PickSavePath(name);
    if (path) await gateway.saveExport(id, path);
  });
