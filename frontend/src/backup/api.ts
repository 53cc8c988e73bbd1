import { gateway } from "../app/session";
import type { BackupRequest, BackupWork } from "../gateway/protocol.gen";

export const backups = {
  work: () => gateway.call<BackupWork>("GET", "/api/backup"),
  write: (request: BackupRequest) => gateway.call<object>("POST", "/api/backup", request),
  cancel: () => gateway.call<object>("DELETE", "/api/backup"),
  stage: (path: string) => gateway.call<object>("POST", "/api/backup/stage", { path }),
  restore: () => gateway.call<object>("POST", "/api/backup/restore"),
};
