-- Each card's latest landing. Those that are under way form the queue of their branch.
CREATE TABLE landings (
  project TEXT NOT NULL,
  card    TEXT NOT NULL COLLATE NOCASE,
  landing TEXT NOT NULL, -- JSON
  PRIMARY KEY (project, card)
) WITHOUT ROWID;
