-- Kept by backend/internal/privacy.

-- Placeholders are derived with this, so that a provider cannot test a guess against one.
CREATE TABLE privacy_salt (salt BLOB NOT NULL) STRICT;
INSERT INTO privacy_salt VALUES (randomblob(32));

-- What has been hidden in a chat, and is hidden there wherever it comes up again.
CREATE TABLE privacy_values (
  id          INTEGER PRIMARY KEY AUTOINCREMENT, -- readers go on from the last that they saw
  chat_id     TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  value       TEXT NOT NULL,
  kind        TEXT NOT NULL,
  placeholder TEXT NOT NULL,
  shared      INTEGER NOT NULL, -- 1 if all chats hide it
  UNIQUE (chat_id, value)
) STRICT;
CREATE INDEX privacy_values_shared ON privacy_values (id) WHERE shared;

-- Where such values stood in a text when it was first sent, so that it goes as the same bytes ever after.
CREATE TABLE privacy_texts (
  chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  digest  TEXT NOT NULL, -- of the host and the text
  spans   TEXT NOT NULL, -- JSON
  PRIMARY KEY (chat_id, digest)
) STRICT, WITHOUT ROWID;

-- The latest requests, as they left.
CREATE TABLE privacy_sent (
  id      INTEGER PRIMARY KEY AUTOINCREMENT, -- shown to users, so never reused
  chat_id TEXT REFERENCES chats ON DELETE CASCADE, -- NULL for learning and embeddings
  url     TEXT NOT NULL,
  time_ms INTEGER NOT NULL,
  bytes   INTEGER NOT NULL,
  hidden  INTEGER NOT NULL,
  legend  TEXT NOT NULL, -- JSON: a list of protocol.HiddenValue
  body    TEXT NOT NULL
) STRICT;

-- A request of no chat may quote any.
CREATE TRIGGER privacy_sent_goes_with_any_chat AFTER DELETE ON chats
BEGIN
  DELETE FROM privacy_sent WHERE chat_id IS NULL;
END;
