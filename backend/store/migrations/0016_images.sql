-- Images that the owner attached to messages. A message's text names them by id.
CREATE TABLE images (
  seq     INTEGER PRIMARY KEY,
  id      TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  card    TEXT NOT NULL COLLATE NOCASE,
  type    TEXT NOT NULL,
  size    INTEGER NOT NULL,
  data    TEXT NOT NULL -- base64, as agents and screens both take it
)
