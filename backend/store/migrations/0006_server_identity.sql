-- Who made a secret: 'owner' by name, or 'entry' for a token that was moved out of a server's entry. Older rows do not say.
ALTER TABLE secret_names ADD COLUMN origin TEXT NOT NULL DEFAULT '';

-- The server that a name last stood for, so that another one of that name does not inherit its sharing and allows.
CREATE TABLE server_identities (
    project TEXT NOT NULL,
    server  TEXT NOT NULL,
    file    TEXT NOT NULL,
    target  TEXT NOT NULL,
    gone    INTEGER NOT NULL,
    PRIMARY KEY (project, server)
) WITHOUT ROWID;
