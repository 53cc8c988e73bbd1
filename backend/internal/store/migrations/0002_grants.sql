-- Kept by backend/internal/grants.
CREATE TABLE grants (
  id      INTEGER PRIMARY KEY AUTOINCREMENT, -- shown to users, so never reused
  chat_id TEXT REFERENCES chats ON DELETE CASCADE, -- NULL for all chats
  kind    TEXT NOT NULL,
  subject TEXT NOT NULL,
  folder  TEXT NOT NULL,
  source  INTEGER NOT NULL, -- the grant for all chats that this one came from, or 0
  time_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX grants_by_chat ON grants (chat_id);
