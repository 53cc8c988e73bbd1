-- The automation whose run began the chat, or ''. It outlasts that automation.
ALTER TABLE chats ADD COLUMN automation TEXT NOT NULL DEFAULT '';

-- Both are kept by backend/internal/automation.
CREATE TABLE automations (
  id      TEXT PRIMARY KEY,
  name    TEXT NOT NULL UNIQUE, -- the plan's, in lower case
  kind    TEXT NOT NULL,
  plan    TEXT NOT NULL, -- JSON: a protocol.AutomationPlan
  paused  INTEGER NOT NULL,
  next_ms INTEGER, -- a schedule's next time; NULL if it has none
  problem TEXT NOT NULL
) STRICT;
CREATE INDEX automations_by_time ON automations (next_ms) WHERE NOT paused;

CREATE TABLE automation_runs (
  id            INTEGER PRIMARY KEY AUTOINCREMENT, -- shown to users, so never reused
  automation_id TEXT NOT NULL REFERENCES automations ON DELETE CASCADE,
  due_ms        INTEGER NOT NULL,
  start_ms      INTEGER NOT NULL, -- it starts no earlier
  ended_ms      INTEGER NOT NULL,
  cause         TEXT NOT NULL,
  event         TEXT NOT NULL, -- emptied when it ends, since its chat has it
  reason        TEXT NOT NULL, -- trigger, asked, late or retry
  attempt       INTEGER NOT NULL,
  retried       INTEGER NOT NULL,
  times         INTEGER NOT NULL,
  state         TEXT NOT NULL,
  note          TEXT NOT NULL,
  halt          TEXT NOT NULL, -- why it is to be stopped, or ''
  chat_id       TEXT NOT NULL, -- both ids are chosen before the chat is made
  run_id        TEXT NOT NULL,
  begun         INTEGER NOT NULL, -- the chat is known to have got its message
  changed       INTEGER NOT NULL,
  uneventful    INTEGER NOT NULL
) STRICT;
CREATE INDEX automation_runs_by_automation ON automation_runs (automation_id, id);
CREATE INDEX automation_runs_by_state ON automation_runs (state, automation_id);
