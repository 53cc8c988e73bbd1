-- One call that changed files, or the changes seen while a background job ran.
CREATE TABLE operations (
  id         INTEGER PRIMARY KEY AUTOINCREMENT, -- shown to users, so never reused
  token      TEXT NOT NULL UNIQUE, -- keeps a crash from recording it twice
  chat_id    TEXT NOT NULL,
  run_id     TEXT NOT NULL,
  call_id    TEXT NOT NULL,
  label      TEXT NOT NULL,
  attributed INTEGER NOT NULL,
  time_ms    INTEGER NOT NULL,
  unseen     TEXT NOT NULL -- JSON: folders that changed and are not looked into
) STRICT;
CREATE INDEX operations_by_run ON operations (run_id);
CREATE INDEX operations_by_chat ON operations (chat_id);

-- States are in the layout of backend/internal/snapshot/encode.go.
CREATE TABLE changes (
  id           INTEGER PRIMARY KEY,
  operation_id INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE,
  path         TEXT NOT NULL,
  old          BLOB NOT NULL,
  new          BLOB NOT NULL,
  displaced    BLOB, -- what a forced undo or redo replaced; its opposite brings that back
  visible      INTEGER NOT NULL, -- more than a folder's time
  old_stays    INTEGER NOT NULL, -- the old file is still in the user's folders, moved or not
  new_stays    INTEGER NOT NULL, -- the new file was there before
  pinned       INTEGER NOT NULL, -- a state has content and no copy
  lost         TEXT NOT NULL, -- why the old content is not held, or ''
  likelihood   INTEGER NOT NULL, -- that the step made the change, and not the user meanwhile: an undo.Likelihood
  status       TEXT NOT NULL, -- done, undone or refused
  turned_ms    INTEGER NOT NULL, -- when the status last changed
  obstacle     INTEGER NOT NULL DEFAULT 0 -- the last try left it alone: 1 where force would help, else 2
) STRICT;
CREATE INDEX changes_by_operation ON changes (operation_id);
CREATE INDEX changes_by_path ON changes (path);
CREATE INDEX changes_with_pins ON changes (operation_id) WHERE pinned;

-- Runs that have changed files and not ended. Their receipts are yet to be made.
CREATE TABLE unfinished_runs (run_id TEXT PRIMARY KEY) STRICT;

-- What a chat's model has yet to be told.
CREATE TABLE notices (
  id      INTEGER PRIMARY KEY,
  chat_id TEXT NOT NULL,
  text    TEXT NOT NULL
) STRICT;

CREATE TABLE usage (
  copied_bytes INTEGER NOT NULL,
  swept_ms     INTEGER NOT NULL
) STRICT;
INSERT INTO usage VALUES (0, unixepoch() * 1000);
