-- All four are kept by backend/internal/channel. A bot's token is in the secrets store.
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
