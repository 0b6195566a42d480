CREATE TABLE conversations (
  position INTEGER PRIMARY KEY,
  id       TEXT NOT NULL UNIQUE,
  owner    TEXT NOT NULL,
  body     BLOB NOT NULL,
  anchor   TEXT NOT NULL
) STRICT;
CREATE INDEX conversations_by_owner ON conversations (owner, position);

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
CREATE INDEX turns_by_owner ON turns (owner, position);

-- Keyed hashes by which a request without an id finds its conversation.
CREATE TABLE conversation_marks (
  owner        TEXT NOT NULL,
  mark         TEXT NOT NULL,
  conversation TEXT NOT NULL,
  PRIMARY KEY (owner, mark)
) STRICT, WITHOUT ROWID;
