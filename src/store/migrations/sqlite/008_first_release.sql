CREATE TABLE audit_log (
  position   INTEGER PRIMARY KEY,
  owner      TEXT NOT NULL,
  seq        INTEGER NOT NULL,
  at         INTEGER NOT NULL,
  action     TEXT NOT NULL,
  subject    TEXT NOT NULL,
  outcome    TEXT NOT NULL,
  state      TEXT NOT NULL,
  commitment BLOB NOT NULL,
  previous   TEXT NOT NULL,
  mac        TEXT NOT NULL,
  body       BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX audit_log_by_chain ON audit_log (owner, seq);
CREATE INDEX audit_log_by_subject ON audit_log (subject, seq);

CREATE TABLE tokens (
  id     TEXT PRIMARY KEY,
  owner  TEXT NOT NULL,
  hash   TEXT NOT NULL UNIQUE,
  body   BLOB NOT NULL,
  anchor TEXT NOT NULL
) STRICT;

CREATE TABLE approvals (
  position   INTEGER PRIMARY KEY,
  id         TEXT NOT NULL UNIQUE,
  owner      TEXT NOT NULL,
  kind       TEXT NOT NULL,
  status     TEXT NOT NULL,
  scope      TEXT NOT NULL,
  match_key  TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  body       BLOB NOT NULL,
  anchor     TEXT NOT NULL
) STRICT;
CREATE INDEX approvals_by_owner ON approvals (owner, status, expires_at);
CREATE INDEX approvals_by_scope ON approvals (scope, status);
CREATE INDEX approvals_by_match ON approvals (match_key, position);

CREATE TABLE grants (
  position  INTEGER PRIMARY KEY,
  id        TEXT NOT NULL UNIQUE,
  owner     TEXT NOT NULL,
  match_key TEXT NOT NULL UNIQUE,
  body      BLOB NOT NULL,
  anchor    TEXT NOT NULL
) STRICT;
CREATE INDEX grants_by_owner ON grants (owner, position);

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

CREATE TABLE alerts (
  position INTEGER PRIMARY KEY,
  id       TEXT NOT NULL UNIQUE,
  owner    TEXT NOT NULL,
  kind     TEXT NOT NULL,
  status   TEXT NOT NULL,
  subject  TEXT NOT NULL,
  body     BLOB NOT NULL,
  anchor   TEXT NOT NULL
) STRICT;
CREATE INDEX alerts_by_owner ON alerts (owner, status, kind, subject);

-- What the webhook has yet to be told.
CREATE TABLE outbox (
  position INTEGER PRIMARY KEY,
  id       TEXT NOT NULL UNIQUE,
  owner    TEXT NOT NULL,
  due_at   INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  body     BLOB NOT NULL,
  anchor   TEXT NOT NULL
) STRICT;
CREATE INDEX outbox_by_time ON outbox (due_at, position);

CREATE TABLE snapshots (
  id       TEXT PRIMARY KEY,
  owner    TEXT NOT NULL,
  number   INTEGER NOT NULL, -- From 1 for each user.
  seq      INTEGER NOT NULL, -- How long the user's audit chain was.
  taken_at INTEGER NOT NULL,
  body     BLOB NOT NULL,
  anchor   TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX snapshots_by_owner ON snapshots (owner, number);

-- One state of a memory, shared by the snapshots that are numbered from first_in to last_in.
CREATE TABLE snapshot_items (
  owner    TEXT NOT NULL,
  memory   TEXT NOT NULL,
  first_in INTEGER NOT NULL,
  last_in  INTEGER NOT NULL,
  body     BLOB NOT NULL,
  anchor   TEXT NOT NULL,
  PRIMARY KEY (owner, memory, first_in)
) STRICT;

-- When each job last began on any node.
CREATE TABLE job_runs (
  name       TEXT PRIMARY KEY,
  started_at INTEGER NOT NULL
) STRICT;

-- One row: what the last check of the whole store found.
CREATE TABLE last_verification (
  id     INTEGER NOT NULL,
  report BLOB NOT NULL,
  anchor TEXT NOT NULL,
  PRIMARY KEY (id)
) STRICT;

CREATE TABLE sign_in_links (
  hash       TEXT PRIMARY KEY,
  id         TEXT NOT NULL,
  owner      TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  body       BLOB NOT NULL,
  anchor     TEXT NOT NULL
) STRICT;
CREATE INDEX sign_in_links_by_expiry ON sign_in_links (expires_at);

-- What a client can refer to by a provider's id: earlier responses, their items, and threads.
CREATE TABLE provider_history (
  owner        TEXT NOT NULL,
  item_key     TEXT NOT NULL,
  conversation TEXT NOT NULL,
  at           INTEGER NOT NULL,
  body         BLOB NOT NULL,
  anchor       TEXT NOT NULL,
  PRIMARY KEY (owner, item_key)
) STRICT;
CREATE INDEX provider_history_by_conversation ON provider_history (conversation);

-- What all nodes must agree on.
CREATE TABLE store_settings (
  name   TEXT PRIMARY KEY,
  value  TEXT NOT NULL,
  anchor TEXT NOT NULL
) STRICT;

-- An owner's newest key encrypts. An older one stays until its rows have been encrypted anew.
CREATE TABLE user_keys (
  position INTEGER PRIMARY KEY,
  id       TEXT NOT NULL UNIQUE,
  owner    TEXT NOT NULL,
  wrapped  BLOB NOT NULL
) STRICT;
CREATE INDEX user_keys_by_owner ON user_keys (owner, position);
