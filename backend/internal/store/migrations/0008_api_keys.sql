-- Kept by backend/internal/apikeys.
CREATE TABLE api_keys (
  id         INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so no key inherits another's chats
  name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
  hash       TEXT NOT NULL UNIQUE, -- SHA-256
  hint       TEXT NOT NULL,
  agent      TEXT NOT NULL, -- '' for any
  folder     TEXT NOT NULL, -- '' for scratch folders alone
  approves   INTEGER NOT NULL,
  per_minute INTEGER NOT NULL,
  created_ms INTEGER NOT NULL,
  used_ms    INTEGER NOT NULL
) STRICT;

-- The chats that a key has made.
CREATE TABLE api_chats (
  chat_id TEXT PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
  key_id  INTEGER NOT NULL, -- 0 for the service's own token
  -- For Chat Completions: a digest of the messages that the client holds, and the entry that they end at.
  thread  TEXT NOT NULL DEFAULT '',
  seq     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX api_chats_by_key ON api_chats (key_id, thread);
