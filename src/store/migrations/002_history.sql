CREATE TABLE turns (
  position     INTEGER PRIMARY KEY,
  conversation TEXT NOT NULL,
  seq          INTEGER NOT NULL,
  owner        TEXT NOT NULL,
  at           INTEGER NOT NULL,
  body         BLOB NOT NULL,
  anchor       TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX turns_by_conversation ON turns (conversation, seq);

-- Keyed hashes by which a request without an id finds its conversation.
CREATE TABLE conversation_marks (
  mark         TEXT PRIMARY KEY,
  owner        TEXT NOT NULL,
  conversation TEXT NOT NULL
) STRICT, WITHOUT ROWID;
