-- An entry with its latest version. The three hashes are keyed, and cover the user.
CREATE TABLE memories (
  position       INTEGER PRIMARY KEY,
  id             TEXT NOT NULL UNIQUE,
  owner          TEXT NOT NULL,
  namespace_hash TEXT NOT NULL,
  key_hash       TEXT NOT NULL, -- The value's hash again if there is no key.
  value_hash     TEXT NOT NULL,
  status         TEXT NOT NULL,
  expires_at     INTEGER NOT NULL,
  body           BLOB NOT NULL,
  anchor         TEXT NOT NULL
) STRICT;
CREATE INDEX memories_by_owner ON memories (owner, position);
CREATE INDEX memories_by_key ON memories (key_hash, position);
CREATE INDEX memories_by_value ON memories (value_hash, status, expires_at);

-- The versions before the latest.
CREATE TABLE memory_versions (
  memory  TEXT NOT NULL,
  version INTEGER NOT NULL,
  owner   TEXT NOT NULL,
  body    BLOB NOT NULL,
  anchor  TEXT NOT NULL,
  PRIMARY KEY (memory, version)
) STRICT;

-- Lets a write check its quota without counting rows.
CREATE TABLE memory_counts (
  owner   TEXT PRIMARY KEY,
  entries INTEGER NOT NULL
) STRICT;
