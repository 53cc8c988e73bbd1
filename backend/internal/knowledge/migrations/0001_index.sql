-- All of this can be made again from the user's files.

CREATE TABLE folders (
  path TEXT PRIMARY KEY,
  -- Whether a drive was mounted right there, which leaves an empty folder when it is unplugged.
  mount INTEGER NOT NULL,
  problem TEXT NOT NULL
);

CREATE TABLE files (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL UNIQUE,
  -- Size, time and mode, as the last scan saw them.
  stamp TEXT NOT NULL,
  -- A file that waits to be read keeps its old passages until then.
  waiting INTEGER NOT NULL,
  problem TEXT NOT NULL DEFAULT '',
  -- Whether the problem may pass without a change of the stamp.
  passing INTEGER NOT NULL DEFAULT 0,
  note TEXT NOT NULL DEFAULT '',
  kind TEXT NOT NULL DEFAULT '',
  pages INTEGER NOT NULL DEFAULT 0,
  passages INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX files_waiting ON files (id) WHERE waiting;

CREATE TABLE passages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
  -- Of the text that is embedded, so that a passage keeps its vector when its file changes elsewhere.
  digest INTEGER NOT NULL,
  place TEXT NOT NULL,
  page INTEGER NOT NULL,
  heading TEXT NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX passages_by_file ON passages (file_id);
CREATE INDEX passages_by_digest ON passages (digest);

-- The package terms has split and folded the text already. A rowid is a passage's id.
CREATE VIRTUAL TABLE words USING fts5 (title, body, content = '', contentless_delete = 1, tokenize = 'porter ascii');
CREATE TRIGGER passages_deleted AFTER DELETE ON passages BEGIN
  DELETE FROM words WHERE rowid = old.id;
END;

CREATE TABLE vectors (digest INTEGER PRIMARY KEY, vector BLOB NOT NULL);

-- One row: what made the vectors, and why it has stopped.
CREATE TABLE embedder (identity TEXT NOT NULL, problem TEXT NOT NULL);
INSERT INTO embedder VALUES ('', '');
