-- The chat database. Each part is named for the package in backend/internal that keeps it.
-- A name that ends in _ms is Unix time, or a duration, in milliseconds.

-- ==== store

-- A chat's row is an index over its log; the entries are the truth.
CREATE TABLE chats (
  id            TEXT PRIMARY KEY,
  title         TEXT NOT NULL,
  renamed       INTEGER NOT NULL DEFAULT 0, -- the user chose the title
  pinned        INTEGER NOT NULL DEFAULT 0,
  archived      INTEGER NOT NULL DEFAULT 0,
  workspace     TEXT NOT NULL, -- '' for the chat's scratch folder
  confine_reads INTEGER NOT NULL,
  agent         TEXT NOT NULL DEFAULT '',
  memory_of     TEXT NOT NULL DEFAULT '', -- '' for the shared memory, an agent's name for its own, or '-' for none
  origin        TEXT NOT NULL,
  automation    TEXT NOT NULL DEFAULT '', -- the one whose run began the chat, or ''; the chat outlasts it
  state         TEXT NOT NULL,
  last_seq      INTEGER NOT NULL,
  created_ms    INTEGER NOT NULL,
  updated_ms    INTEGER NOT NULL
) STRICT;
CREATE INDEX chats_by_time ON chats (updated_ms);
CREATE INDEX chats_by_workspace ON chats (workspace, updated_ms);
CREATE INDEX chats_that_wait ON chats (id) WHERE state = 'waiting';
-- Automations fill the archive, which the list of chats must not have to read past.
CREATE INDEX chats_as_listed ON chats (archived, pinned, updated_ms);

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
CREATE INDEX runs_by_id ON entries (run_id) WHERE kind = 'run_started';
CREATE INDEX runs_by_time ON entries (time_ms) WHERE kind = 'run_started';

CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;

CREATE TRIGGER entries_go_only_with_their_chat BEFORE DELETE ON entries
WHEN EXISTS (SELECT 1 FROM chats WHERE id = OLD.chat_id)
BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;

-- The start of what the user and the model said, on each chat's current branch. The rowid is the entry's id.
-- Trigrams find any part of a word, in scripts without spaces too. The store adds the rows itself, since
-- SQLite would compile a trigger anew for each entry, and few have text.
CREATE VIRTUAL TABLE message_index USING fts5(text, tokenize = 'trigram');
CREATE VIRTUAL TABLE message_index_terms USING fts5vocab(message_index, 'row');
CREATE TRIGGER messages_leave_the_index AFTER DELETE ON entries
WHEN OLD.kind IN ('user', 'reply')
BEGIN
  DELETE FROM message_index WHERE rowid = OLD.id;
END;

-- What is typed and not sent. The key is a chat's id, or the name of a window.
CREATE TABLE drafts (
  key  TEXT PRIMARY KEY,
  data TEXT NOT NULL -- JSON: a protocol.Message
) STRICT;

-- Messages that wait for their run's next step.
CREATE TABLE queued_messages (
  id      INTEGER PRIMARY KEY,
  chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  data    TEXT NOT NULL -- JSON: a protocol.Message
) STRICT;

-- ==== grants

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

-- ==== ledger

-- A call holds no text of a chat's, and outlasts it.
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

-- ==== traffic

-- It has one row, and no part of any message.
CREATE TABLE traffic (
  id             INTEGER PRIMARY KEY CHECK (id = 1),
  requests       INTEGER NOT NULL,
  failed         INTEGER NOT NULL,
  sent_bytes     INTEGER NOT NULL,
  received_bytes INTEGER NOT NULL,
  last           TEXT NOT NULL -- JSON: a protocol.Exchange
) STRICT;

-- ==== privacy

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

-- ==== revised

-- Each text that a memory file or a skill has had.
CREATE TABLE revisions (
  id      INTEGER PRIMARY KEY AUTOINCREMENT, -- shown to users, so never reused
  subject TEXT NOT NULL, -- as in memory/USER.md
  text    TEXT NOT NULL,
  source  TEXT NOT NULL,
  chat_id TEXT REFERENCES chats ON DELETE SET NULL,
  time_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX revisions_by_subject ON revisions (subject, id);
CREATE INDEX revisions_by_chat ON revisions (chat_id);

-- ==== memory

-- Which chat wrote a line, and in place of what.
CREATE TABLE memory_lines (
  id        INTEGER PRIMARY KEY,
  chat_id   TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  memory_of TEXT NOT NULL DEFAULT '', -- as in chats
  file      TEXT NOT NULL,
  line      TEXT NOT NULL,
  replaced  TEXT NOT NULL
) STRICT;
CREATE INDEX memory_lines_by_chat ON memory_lines (chat_id);

CREATE TABLE facts (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  memory_of TEXT NOT NULL DEFAULT '', -- as in chats
  entity    TEXT NOT NULL,
  predicate TEXT NOT NULL,
  object    TEXT NOT NULL,
  source    TEXT NOT NULL,
  chat_id   TEXT REFERENCES chats ON DELETE CASCADE,
  time_ms   INTEGER NOT NULL,
  suggested INTEGER NOT NULL, -- the model is not told of it until the user has accepted it
  file      TEXT NOT NULL, -- where a suggestion would go, or ''
  replaces  TEXT NOT NULL -- the line that it would replace there, or ''
) STRICT;
CREATE INDEX facts_by_chat ON facts (chat_id);
CREATE VIRTUAL TABLE fact_index USING fts5(text, tokenize = 'trigram');
CREATE VIRTUAL TABLE fact_index_terms USING fts5vocab(fact_index, 'row');
CREATE TRIGGER facts_are_indexed AFTER INSERT ON facts
BEGIN
  INSERT INTO fact_index (rowid, text) VALUES (NEW.id, ' ' || NEW.entity || ' ' || NEW.predicate || ' ' || NEW.object || '  ');
END;
CREATE TRIGGER facts_are_indexed_anew AFTER UPDATE ON facts
BEGIN
  UPDATE fact_index SET text = ' ' || NEW.entity || ' ' || NEW.predicate || ' ' || NEW.object || '  ' WHERE rowid = NEW.id;
END;
CREATE TRIGGER facts_leave_the_index AFTER DELETE ON facts
BEGIN
  DELETE FROM fact_index WHERE rowid = OLD.id;
END;

-- How far each chat has been learnt from.
CREATE TABLE lessons (
  chat_id  TEXT PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
  seq      INTEGER NOT NULL,
  summary  TEXT NOT NULL,
  failures INTEGER NOT NULL -- since the last success
) STRICT;

-- ==== skills

-- Each run that used one.
CREATE TABLE skill_uses (
  skill     TEXT NOT NULL,
  chat_id   TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  succeeded INTEGER, -- NULL if the run says nothing about the skill, or the skill has changed since
  time_ms   INTEGER NOT NULL
) STRICT;
CREATE INDEX skill_uses_by_chat ON skill_uses (chat_id);

-- ==== apikeys

CREATE TABLE api_keys (
  id         INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so no key inherits another's chats
  name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
  hash       TEXT NOT NULL UNIQUE, -- SHA-256
  hint       TEXT NOT NULL,
  agent      TEXT NOT NULL, -- '' for any
  workspace  TEXT NOT NULL, -- '' for scratch folders alone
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

-- ==== automation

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

-- ==== folderwatch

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

-- ==== webhook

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

-- ==== inbox

-- The rows of questions and problems mirror the chats and the automations, and are brought in step with them before each read.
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

-- ==== channel

-- A bot's token is in the secrets store.
CREATE TABLE channels (
  id       TEXT PRIMARY KEY,
  name     TEXT NOT NULL UNIQUE, -- the settings', in lower case
  settings TEXT NOT NULL, -- JSON: a protocol.ChannelSettings
  bot_id   TEXT NOT NULL,
  bot_name TEXT NOT NULL,
  link     TEXT NOT NULL,
  paused   INTEGER NOT NULL,
  revision INTEGER NOT NULL, -- a change of it makes the service connect anew
  state    TEXT NOT NULL,
  problem  TEXT NOT NULL,
  code_hash     TEXT NOT NULL, -- of the pairing code, or ''
  code_until_ms INTEGER NOT NULL,
  wrong_guesses INTEGER NOT NULL
) STRICT;

CREATE TABLE channel_accounts (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  channel_id   TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
  user_id      TEXT NOT NULL, -- this and the next three are the service's
  user_name    TEXT NOT NULL,
  room         TEXT NOT NULL,
  last_message TEXT NOT NULL,
  paired_ms    INTEGER NOT NULL,
  chat_id      TEXT NOT NULL, -- chosen before the chat is made, or ''
  told         INTEGER NOT NULL, -- the chat's last entry that the outbox accounts for
  question     INTEGER NOT NULL, -- the entry of the open question in the outbox or beyond, or 0
  answered     INTEGER NOT NULL, -- the entry of the last one that the account answered
  shown        INTEGER NOT NULL, -- the entry of the last one that was sent, until its run's end is
  buttons      TEXT NOT NULL, -- the service's id of the message that still has buttons
  problem      TEXT NOT NULL, -- why its outbox does not empty
  blocked      INTEGER NOT NULL, -- nothing is sent until it writes again
  UNIQUE (channel_id, user_id)
) STRICT;

-- A message is here before the service is told that it has arrived. Its key stays a while, to tell a repeat.
CREATE TABLE channel_inbox (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  account_id  INTEGER NOT NULL REFERENCES channel_accounts ON DELETE CASCADE,
  key         TEXT NOT NULL,
  received_ms INTEGER NOT NULL,
  body        TEXT NOT NULL, -- JSON; emptied when it is done
  shown       INTEGER NOT NULL, -- the account's, when it arrived
  run_id      TEXT NOT NULL,
  stage       TEXT NOT NULL, -- new, queued, answering, begun or done
  UNIQUE (account_id, key)
) STRICT;
CREATE INDEX channel_inbox_to_do ON channel_inbox (account_id, id) WHERE stage != 'done';

-- A message is here until the service has taken it.
CREATE TABLE channel_outbox (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  account_id INTEGER NOT NULL REFERENCES channel_accounts ON DELETE CASCADE,
  body       TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX channel_outbox_by_account ON channel_outbox (account_id, id);
