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
