-- The keychain cannot be listed, so its names are kept here. An empty project means all projects.
CREATE TABLE secret_names (
    project    TEXT NOT NULL,
    name       TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    PRIMARY KEY (project, name)
) WITHOUT ROWID;

CREATE TABLE shared_servers (
    project TEXT NOT NULL,
    server  TEXT NOT NULL,
    PRIMARY KEY (project, server)
) WITHOUT ROWID;

-- A tool without a row asks. An allow holds only for the digest that it was given for.
CREATE TABLE tool_decisions (
    project  TEXT NOT NULL,
    server   TEXT NOT NULL,
    tool     TEXT NOT NULL,
    decision TEXT NOT NULL,
    digest   TEXT NOT NULL,
    PRIMARY KEY (project, server, tool)
) WITHOUT ROWID
