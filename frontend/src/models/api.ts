import { gateway } from "../app/session";
import type { Download, DownloadRequest, Models } from "../gateway/protocol.gen";

export const localModels = {
  list: () => gateway.call<Models>("GET", "/api/models"),
  remove: (name: string) => gateway.call<object>("DELETE", `/api/models/${encodeURIComponent(name)}`),
  unload: () => gateway.call<object>("POST", "/api/model/unload"),
  downloads: () => gateway.call<Download[]>("GET", "/api/downloads"),
  download: (request: DownloadRequest) => gateway.call<Download>("POST", "/api/downloads", request),
  pauseDownload: (id: string) => gateway.call<object>("POST", `/api/downloads/${id}/pause`),
  resumeDownload: (id: string) => gateway.call<object>("POST", `/api/downloads/${id}/resume`),
  discardDownload: (id: string) => gateway.call<object>("DELETE", `/api/downloads/${id}`),
};
