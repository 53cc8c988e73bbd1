-- Both are kept by backend/internal/folderwatch.
CREATE TABLE watched_folders (
  automation_id TEXT PRIMARY KEY REFERENCES automations ON DELETE CASCADE,
  watch         TEXT NOT NULL, -- JSON: the protocol.FolderWatch that its files were chosen by
  mount         INTEGER NOT NULL, -- a disk was mounted right there
  judged_ms     INTEGER NOT NULL, -- the undo history before this is accounted for
  upstream      TEXT NOT NULL, -- JSON: the watchers whose work led to its last run
  echoes        INTEGER NOT NULL, -- runs in a row on files that appeared during watchers' runs
  revision      INTEGER NOT NULL -- counts the saves, so that none is made from an outdated reading
) STRICT;

-- The files that need no run.
CREATE TABLE watched_files (
  automation_id TEXT NOT NULL REFERENCES watched_folders ON DELETE CASCADE,
  page          INTEGER NOT NULL, -- the CRC-32 of each file's path in the folder, modulo 256
  -- For each file, with spaces between: size, times of change and birth in ns, and inode, in hex; "true" if a run
  -- may have made it, so that the next is told of it, or "false"; and its path, which may not be UTF-8. Then a NUL.
  files         BLOB NOT NULL,
  PRIMARY KEY (automation_id, page)
) STRICT;

-- Both are kept by backend/internal/webhook.
CREATE TABLE webhook_secrets (
  automation_id TEXT PRIMARY KEY REFERENCES automations ON DELETE CASCADE,
  secret        TEXT NOT NULL
) STRICT;

CREATE TABLE webhook_deliveries (
  automation_id TEXT NOT NULL REFERENCES automations ON DELETE CASCADE,
  mark          BLOB NOT NULL, -- a digest of what its repeats would share
  time_ms       INTEGER NOT NULL,
  PRIMARY KEY (automation_id, mark)
) STRICT, WITHOUT ROWID;
CREATE INDEX webhook_deliveries_by_time ON webhook_deliveries (automation_id, time_ms);
