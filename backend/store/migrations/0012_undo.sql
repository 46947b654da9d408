-- What changed while a confined run ran, as JSON. The files themselves are in the snapshots' own database.
ALTER TABLE runs ADD COLUMN changes TEXT NOT NULL DEFAULT '';

-- Each undo of a run, and each undo of an undo. Its id is also the key of what it replaced, in the snapshots.
CREATE TABLE undos (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL,
    step TEXT NOT NULL,
    -- This is set from before the first file is written until the outcome has been recorded.
    unfinished INTEGER NOT NULL
);
CREATE INDEX undos_by_run ON undos (run_id);
