-- One row for each run that printed something, oldest first. A small log is all
-- in tail; what precedes the tail of a large one is in log_chunks, or still in
-- segment files while spooled is set.
CREATE TABLE logs (
    seq       INTEGER PRIMARY KEY,
    run_id    TEXT    NOT NULL UNIQUE,
    size      INTEGER NOT NULL, -- bytes printed, kept or not
    stored    INTEGER NOT NULL, -- bytes that it takes up
    spooled   INTEGER NOT NULL,
    truncated INTEGER NOT NULL,
    tail_line INTEGER NOT NULL, -- line ends before the tail
    stdout    TEXT    NOT NULL, -- the excerpt
    stderr    TEXT    NOT NULL,
    tail      BLOB
);

CREATE TABLE log_chunks (
    run_id TEXT    NOT NULL,
    start  INTEGER NOT NULL,
    line   INTEGER NOT NULL, -- line ends before it
    size   INTEGER NOT NULL,
    data   BLOB    NOT NULL, -- zstd
    UNIQUE (run_id, start)
);

CREATE TABLE pruned_logs (
    run_id TEXT PRIMARY KEY,
    size   INTEGER NOT NULL
) WITHOUT ROWID;

-- The sum of logs.stored up to seq = counted. It is brought up to date now and
-- then, so that neither a run nor a start has to add up the table.
CREATE TABLE log_usage (
    bytes   INTEGER NOT NULL,
    counted INTEGER NOT NULL
);
INSERT INTO log_usage VALUES (0, 0);
