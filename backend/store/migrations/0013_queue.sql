-- The cards that are queued for an agent, or whose agent's work the board follows.
CREATE TABLE jobs (
  seq     INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  card    TEXT NOT NULL COLLATE NOCASE,
  job     TEXT NOT NULL, -- JSON
  UNIQUE (project, card)
);
