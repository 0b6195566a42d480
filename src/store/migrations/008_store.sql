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
