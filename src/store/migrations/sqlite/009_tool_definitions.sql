-- The definitions that each tool has been offered with. Both hashes are keyed. A row belongs to the
-- user whose conversation first had it, since an application may write users' text into one.
CREATE TABLE tool_definitions (
  position INTEGER PRIMARY KEY,
  hash     TEXT NOT NULL UNIQUE,
  tool     TEXT NOT NULL,
  version  INTEGER NOT NULL,
  owner    TEXT NOT NULL,
  body     BLOB NOT NULL,
  anchor   TEXT NOT NULL
) STRICT;
CREATE INDEX tool_definitions_by_tool ON tool_definitions (tool, version);
