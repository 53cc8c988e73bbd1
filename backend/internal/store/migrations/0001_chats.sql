-- A chat's row is an index over its log; the entries are the truth.
CREATE TABLE chats (
  id         TEXT PRIMARY KEY,
  title      TEXT NOT NULL,
  workspace  TEXT NOT NULL, -- '' for the chat's scratch folder
  confine_reads INTEGER NOT NULL,
  origin     TEXT NOT NULL,
  state      TEXT NOT NULL,
  last_seq   INTEGER NOT NULL,
  created_ms INTEGER NOT NULL,
  updated_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX chats_by_time ON chats (updated_ms);
CREATE INDEX chats_by_workspace ON chats (workspace, updated_ms);

CREATE TABLE entries (
  id      INTEGER PRIMARY KEY, -- survives VACUUM, so that an index can refer to it
  chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  seq     INTEGER NOT NULL,
  parent  INTEGER NOT NULL,
  run_id  TEXT NOT NULL,
  time_ms INTEGER NOT NULL,
  kind    TEXT NOT NULL,
  data    TEXT NOT NULL, -- JSON; see backend/protocol/log.go
  UNIQUE (chat_id, seq)
) STRICT;

CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;

CREATE TRIGGER entries_go_only_with_their_chat BEFORE DELETE ON entries
WHEN EXISTS (SELECT 1 FROM chats WHERE id = OLD.chat_id)
BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;
