CREATE TABLE conversations (
  seq     INTEGER PRIMARY KEY,
  id      TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  card    TEXT NOT NULL COLLATE NOCASE,
  agent   TEXT NOT NULL,
  state   TEXT NOT NULL,
  live    INTEGER NOT NULL, -- still 1 at the next start: the app went down under it
  record  TEXT NOT NULL
);
CREATE INDEX conversations_card ON conversations (project, card, seq);

-- A message is rewritten while it streams, each time with a higher revision.
CREATE TABLE messages (
  conversation TEXT NOT NULL,
  seq          INTEGER NOT NULL,
  revision     INTEGER NOT NULL,
  size         INTEGER NOT NULL,
  message      TEXT NOT NULL,
  PRIMARY KEY (conversation, seq)
);
CREATE INDEX messages_revision ON messages (conversation, revision);

CREATE TABLE worktrees (
  project  TEXT NOT NULL,
  card     TEXT NOT NULL COLLATE NOCASE,
  worktree TEXT NOT NULL,
  PRIMARY KEY (project, card)
) WITHOUT ROWID
