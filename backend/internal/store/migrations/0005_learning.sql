-- Two spaces let a word of one or two characters at the very end start a trigram.
DROP TRIGGER messages_come_with_entries;
CREATE TRIGGER messages_come_with_entries AFTER INSERT ON entries
WHEN NEW.kind IN ('user', 'reply') AND NEW.data ->> 'text' != ''
BEGIN
  INSERT INTO messages (rowid, text) VALUES (NEW.id, substr(NEW.data ->> 'text', 1, 100000) || '  ');
END;
CREATE VIRTUAL TABLE messages_terms USING fts5vocab(messages, 'row');

-- Kept by backend/internal/revised: each text that a memory file or a skill has had.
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

-- The next three are kept by backend/internal/memory. This one says which chat wrote a line, and in place of what.
CREATE TABLE memory_lines (
  id       INTEGER PRIMARY KEY,
  chat_id  TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  file     TEXT NOT NULL,
  line     TEXT NOT NULL,
  replaced TEXT NOT NULL
) STRICT;
CREATE INDEX memory_lines_by_chat ON memory_lines (chat_id);

CREATE TABLE facts (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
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

-- Kept by backend/internal/skills: each run that used one.
CREATE TABLE skill_uses (
  skill     TEXT NOT NULL,
  chat_id   TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  succeeded INTEGER, -- NULL if the run says nothing about the skill, or the skill has changed since
  time_ms   INTEGER NOT NULL
) STRICT;
CREATE INDEX skill_uses_by_chat ON skill_uses (chat_id);
