ALTER TABLE chats ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chats ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chats ADD COLUMN renamed INTEGER NOT NULL DEFAULT 0; -- the user chose the title
CREATE INDEX chats_as_listed ON chats (pinned, updated_ms);

-- What is typed and not sent. The key is a chat's id, or the name of a window.
CREATE TABLE drafts (
  key  TEXT PRIMARY KEY,
  data TEXT NOT NULL -- JSON: a protocol.Message
) STRICT;

-- Messages that wait for their run's next step.
CREATE TABLE queued (
  id      INTEGER PRIMARY KEY,
  chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  data    TEXT NOT NULL -- JSON: a protocol.Message
) STRICT;

-- The start of what the user and the model said, on each chat's current branch. The rowid
-- is the entry's id. Trigrams find any part of a word, in scripts without spaces too.
CREATE VIRTUAL TABLE messages USING fts5(text, tokenize = 'trigram');

INSERT INTO messages (rowid, text)
SELECT id, substr(data ->> 'text', 1, 100000) FROM entries WHERE kind IN ('user', 'reply') AND data ->> 'text' != '';

CREATE TRIGGER messages_come_with_entries AFTER INSERT ON entries
WHEN NEW.kind IN ('user', 'reply') AND NEW.data ->> 'text' != ''
BEGIN
  INSERT INTO messages (rowid, text) VALUES (NEW.id, substr(NEW.data ->> 'text', 1, 100000));
END;

CREATE TRIGGER messages_go_with_entries AFTER DELETE ON entries
WHEN OLD.kind IN ('user', 'reply')
BEGIN
  DELETE FROM messages WHERE rowid = OLD.id;
END;
