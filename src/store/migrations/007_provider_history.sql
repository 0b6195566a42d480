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
