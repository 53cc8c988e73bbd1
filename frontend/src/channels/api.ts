import { altering, gateway } from "../app/session";
import type { Channel, ChannelDraft, ChannelService, PairingCode } from "../gateway/protocol.gen";

const alter = altering("channels");

export const channels = {
  services: () => gateway.call<ChannelService[]>("GET", "/api/channel-services"),
  list: () => gateway.call<Channel[]>("GET", "/api/channels"),
  add: (draft: ChannelDraft) => alter<Channel>("POST", "/api/channels", draft),
  replace: (id: string, draft: ChannelDraft) => alter<Channel>("PUT", `/api/channels/${id}`, draft),
  remove: (id: string) => alter("DELETE", `/api/channels/${id}`),
  pause: (id: string, paused: boolean) => alter("POST", `/api/channels/${id}/${paused ? "pause" : "resume"}`),
  pair: (id: string) => alter<PairingCode>("POST", `/api/channels/${id}/pair`),
  unpair: (id: string, account: string) =>
    alter("DELETE", `/api/channels/${id}/accounts/${encodeURIComponent(account)}`),
};
