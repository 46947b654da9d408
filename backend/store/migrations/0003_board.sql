-- How each card last came into a column that has conditions.
CREATE TABLE card_entries (
  project TEXT NOT NULL,
  card    TEXT NOT NULL,
  entry   TEXT NOT NULL,
  PRIMARY KEY (project, card)
) WITHOUT ROWID;

CREATE TABLE deleted_cards (
  seq     INTEGER PRIMARY KEY,
  undo    TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  card    TEXT NOT NULL COLLATE NOCASE,
  files   BLOB NOT NULL
);

-- The files behind an action's latest fingerprints, to name those that changed since.
CREATE TABLE trees (
  seq     INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  action  TEXT NOT NULL,
  tree    TEXT NOT NULL,
  files   BLOB NOT NULL,
  UNIQUE (project, action, tree)
);

-- Runs during which the code changed, even if it changed back.
CREATE TABLE disturbed_runs (
  run_id TEXT PRIMARY KEY,
  files  TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX runs_by_tree ON runs (project, action, tree, seq) WHERE action <> '';
CREATE INDEX runs_by_root ON runs (project, action, cwd, seq) WHERE action <> '';
CREATE INDEX runs_per_card ON runs (project, action, card COLLATE NOCASE, seq) WHERE per_card;
CREATE INDEX run_cards_any_case ON run_cards (project, card COLLATE NOCASE, seq);
