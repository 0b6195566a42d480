CREATE TABLE sign_in_links (
  hash       TEXT PRIMARY KEY,
  id         TEXT NOT NULL,
  owner      TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  body       BLOB NOT NULL,
  anchor     TEXT NOT NULL
) STRICT;
CREATE INDEX sign_in_links_by_expiry ON sign_in_links (expires_at);
