-- What recall ranks by. None of it gives trust: each hit is read from `memories`.
CREATE TABLE memory_index (
  memory     TEXT PRIMARY KEY,
  owner      TEXT NOT NULL,
  sequence   INTEGER NOT NULL, -- The revision that first held it.
  revision   INTEGER NOT NULL,
  state      TEXT NOT NULL,    -- 'gone', 'words', or the name of the model that embedded it.
  touched_at INTEGER NOT NULL, -- When it was last written or recalled.
  body       BLOB NOT NULL     -- Keyed hashes of its terms, and its embedding.
) STRICT;
CREATE INDEX memory_index_by_revision ON memory_index (owner, revision);
CREATE INDEX memory_index_by_use ON memory_index (owner, touched_at, revision);
CREATE INDEX memory_index_unembedded ON memory_index (owner) WHERE state = 'words';

-- Tells a process what it lacks of a user's index. A user who returns after erasure has a new epoch.
CREATE TABLE memory_index_states (
  owner    TEXT PRIMARY KEY,
  epoch    TEXT NOT NULL,
  revision INTEGER NOT NULL
) STRICT;

-- What each entry speaks of, as a keyed hash, to find the entries that a new one may contradict.
CREATE TABLE memory_claims (
  owner  TEXT NOT NULL,
  slot   TEXT NOT NULL,
  memory TEXT NOT NULL,
  PRIMARY KEY (owner, slot, memory)
) STRICT, WITHOUT ROWID;

-- Turns that the extraction model has yet to read.
CREATE TABLE memory_extractions (
  id       TEXT PRIMARY KEY,
  owner    TEXT NOT NULL,
  due_at   INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  body     BLOB NOT NULL,
  anchor   TEXT NOT NULL
) STRICT;
CREATE INDEX memory_extractions_by_time ON memory_extractions (due_at);
CREATE INDEX memory_extractions_by_owner ON memory_extractions (owner);
