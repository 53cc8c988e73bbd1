import { changed, gateway } from "../app/session";
import type { Channel, ChannelDraft, ChannelService, PairingCode } from "../gateway/protocol.gen";

const change = <Reply>(method: "POST" | "PUT" | "DELETE", path: string, draft?: ChannelDraft) =>
  gateway.call<Reply>(method, `/api/channels${path}`, draft).finally(() => changed("channels"));

export const channels = {
  services: () => gateway.call<ChannelService[]>("GET", "/api/channel-services"),
  list: () => gateway.call<Channel[]>("GET", "/api/channels"),
  add: (draft: ChannelDraft) => change<Channel>("POST", "", draft),
  replace: (id: string, draft: ChannelDraft) => change<Channel>("PUT", `/${id}`, draft),
  remove: (id: string) => change<object>("DELETE", `/${id}`),
  pause: (id: string, paused: boolean) => change<object>("POST", `/${id}/${paused ? "pause" : "resume"}`),
  pair: (id: string) => change<PairingCode>("POST", `/${id}/pair`),
  unpair: (id: string, account: string) => change<object>("DELETE", `/${id}/accounts/${encodeURIComponent(account)}`),
};
