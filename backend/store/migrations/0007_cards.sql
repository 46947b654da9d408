-- The card that each id last named. Runs, worktrees and proof are kept by id, and
-- this tells their card from another one that arrives with the same id.
CREATE TABLE card_holders (
  project TEXT NOT NULL,
  id      TEXT NOT NULL, -- in lower case
  path    TEXT NOT NULL,
  title   TEXT NOT NULL,
  created TEXT NOT NULL,
  station TEXT NOT NULL,
  PRIMARY KEY (project, id)
) WITHOUT ROWID;

-- What the list of deleted cards shows, apart from their files, which may be large.
CREATE TABLE deleted_card_summaries (
  undo       TEXT PRIMARY KEY,
  title      TEXT NOT NULL,
  station    TEXT NOT NULL,
  deleted_at INTEGER NOT NULL
) WITHOUT ROWID;
