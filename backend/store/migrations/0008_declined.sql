-- Outside changes that the owner has declined, by a digest of their content.
CREATE TABLE declined_changes (
  project TEXT NOT NULL,
  digest  TEXT NOT NULL,
  PRIMARY KEY (project, digest)
) WITHOUT ROWID;
