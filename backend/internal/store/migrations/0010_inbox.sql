-- Kept by backend/internal/inbox. The rows of questions and problems mirror the chats and the
-- automations, and are brought in step with them before each read.
CREATE TABLE inbox (
  id            INTEGER PRIMARY KEY AUTOINCREMENT, -- shown to users, so never reused
  kind          TEXT NOT NULL,
  stage         TEXT NOT NULL, -- new, announced, seen or dismissed
  automation_id TEXT REFERENCES automations ON DELETE CASCADE, -- NULL for a question
  chat_id       TEXT REFERENCES chats ON DELETE CASCADE,
  run_id        TEXT NOT NULL DEFAULT '',
  seq           INTEGER NOT NULL DEFAULT 0, -- a question's entry
  note          TEXT NOT NULL DEFAULT '',
  changed       INTEGER NOT NULL DEFAULT 0,
  times         INTEGER NOT NULL DEFAULT 1,
  time_ms       INTEGER NOT NULL
) STRICT;
CREATE INDEX inbox_by_chat ON inbox (chat_id);
CREATE INDEX inbox_by_automation ON inbox (automation_id, kind);
CREATE INDEX chats_that_wait ON chats (id) WHERE state = 'waiting';
