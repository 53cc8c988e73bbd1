CREATE INDEX runs_by_id ON entries (run_id) WHERE kind = 'run_started';
CREATE INDEX runs_by_time ON entries (time_ms) WHERE kind = 'run_started';

-- Both are kept by backend/internal/ledger. A call holds no text of a chat's, and outlasts it.
CREATE TABLE model_calls (
  id                INTEGER PRIMARY KEY,
  time_ms           INTEGER NOT NULL,
  purpose           TEXT NOT NULL,
  model             TEXT NOT NULL,
  server            TEXT NOT NULL, -- host and path; '' for the managed one
  run_id            TEXT NOT NULL,
  status            TEXT NOT NULL, -- ok, failed or stopped
  attempts          INTEGER NOT NULL,
  wait_ms           INTEGER NOT NULL,
  duration_ms       INTEGER NOT NULL,
  prompt_tokens     INTEGER NOT NULL, -- 0 if the server gave no count
  cached_tokens     INTEGER NOT NULL,
  completion_tokens INTEGER NOT NULL,
  reasoning_tokens  INTEGER NOT NULL,
  cost_usd          REAL, -- NULL if unknown
  cost_source       TEXT NOT NULL,
  previous          INTEGER NOT NULL, -- the last call of the same conversation, or 0
  changed           TEXT NOT NULL -- the first part of that one's prompt that this one lacks: tools, system, history or ''
) STRICT;
CREATE INDEX model_calls_by_time ON model_calls (time_ms);
CREATE INDEX model_calls_by_run ON model_calls (run_id);

-- A prompt or a body is the first bytes of the previous call's, and then its own.
CREATE TABLE model_requests (
  call_id      INTEGER PRIMARY KEY,
  chat_id      TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  thread       TEXT NOT NULL, -- the purpose, and a sub-agent's call
  after_seq    INTEGER NOT NULL, -- the chat's last entry when it was made
  prompt_kept  INTEGER NOT NULL,
  prompt_added BLOB NOT NULL, -- a protocol.PromptPart on each line
  body_kept    INTEGER NOT NULL,
  body_added   BLOB NOT NULL, -- as it went to the server
  ending       TEXT NOT NULL -- JSON: a ledger.Ending
) STRICT;
CREATE INDEX model_requests_by_thread ON model_requests (chat_id, thread, call_id);
