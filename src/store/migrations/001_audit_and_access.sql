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
