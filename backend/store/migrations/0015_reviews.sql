-- What the owner has seen of each card's work, and the comments on it.
CREATE TABLE card_reviews (
  project TEXT NOT NULL,
  card    TEXT NOT NULL COLLATE NOCASE,
  review  TEXT NOT NULL, -- JSON
  PRIMARY KEY (project, card)
) WITHOUT ROWID;
