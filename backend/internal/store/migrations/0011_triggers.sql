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
  name          BLOB NOT NULL, -- its path in the folder, which may not be UTF-8
  size          INTEGER NOT NULL,
  modified_ns   INTEGER NOT NULL,
  born_ns       INTEGER NOT NULL,
  inode         INTEGER NOT NULL,
  doubtful      INTEGER NOT NULL, -- a run may have made it; the next one is told of it
  PRIMARY KEY (automation_id, name)
) STRICT, WITHOUT ROWID;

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
