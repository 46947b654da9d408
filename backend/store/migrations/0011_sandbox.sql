-- The owner's switch. A project with no row has not been offered the sandbox yet.
CREATE TABLE sandbox_switches (
  project TEXT PRIMARY KEY,
  enabled INTEGER NOT NULL
) WITHOUT ROWID;

-- What confined runs may have beyond the sandbox. An empty project means all projects.
CREATE TABLE sandbox_grants (
  project TEXT NOT NULL,
  kind    TEXT NOT NULL,
  name    TEXT NOT NULL,
  kept_at INTEGER NOT NULL,
  PRIMARY KEY (project, kind, name)
) WITHOUT ROWID;

ALTER TABLE runs ADD COLUMN sandbox TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN blocked TEXT NOT NULL DEFAULT '';
