-- Times are Unix milliseconds. A project is the absolute path of its root.

CREATE TABLE settings (
  name  TEXT PRIMARY KEY,
  value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE projects (
  position INTEGER PRIMARY KEY,
  root     TEXT NOT NULL UNIQUE
);

-- What the owner accepted, and what was in force when its file last parsed.
CREATE TABLE trust (
  project     TEXT NOT NULL,
  kind        TEXT NOT NULL,
  hash        TEXT NOT NULL,
  entry       TEXT NOT NULL,
  accepted_at INTEGER NOT NULL, -- 0: not accepted
  position    INTEGER NOT NULL, -- 0: not in force
  PRIMARY KEY (project, kind, hash)
);

CREATE TABLE private_rules (
  project TEXT NOT NULL,
  id      TEXT NOT NULL,
  scope   TEXT NOT NULL,
  rule    TEXT NOT NULL,
  PRIMARY KEY (project, id)
);

CREATE TABLE rule_uses (
  project   TEXT NOT NULL,
  id        TEXT NOT NULL,
  uses      INTEGER NOT NULL,
  last_used INTEGER NOT NULL,
  PRIMARY KEY (project, id)
) WITHOUT ROWID;

-- A row leaves in the transaction that records its run, or stays as 'closed'.
CREATE TABLE requests (
  run_id      TEXT PRIMARY KEY,
  call_key    TEXT NOT NULL,
  state       TEXT NOT NULL,
  call        TEXT NOT NULL,
  shown       TEXT NOT NULL,
  answered_at INTEGER NOT NULL,
  answered_by TEXT NOT NULL,
  status      TEXT NOT NULL,
  message     TEXT NOT NULL
);
CREATE INDEX requests_open ON requests (state) WHERE state <> 'closed';

CREATE TABLE history (
  id         INTEGER PRIMARY KEY,
  at         INTEGER NOT NULL,
  project    TEXT NOT NULL,
  ruling     TEXT NOT NULL,
  subject    TEXT NOT NULL,
  decided_by TEXT NOT NULL,
  client     TEXT NOT NULL,
  note       TEXT NOT NULL,
  run_id     TEXT NOT NULL
);
CREATE INDEX history_project ON history (project, id);

CREATE TABLE runs (
  seq          INTEGER PRIMARY KEY,
  id           TEXT NOT NULL UNIQUE,
  project      TEXT NOT NULL,
  cwd          TEXT NOT NULL,
  kind         TEXT NOT NULL,
  command      TEXT NOT NULL,
  action       TEXT NOT NULL,
  inputs       TEXT NOT NULL,
  service      INTEGER NOT NULL,
  card         TEXT NOT NULL,
  client       TEXT NOT NULL,
  reason       TEXT NOT NULL,
  allowed_by   TEXT NOT NULL,
  created_at   INTEGER NOT NULL,
  definition   TEXT NOT NULL,
  per_card     INTEGER NOT NULL,
  status       TEXT NOT NULL,
  exit_code    INTEGER,
  error        TEXT NOT NULL DEFAULT '',
  started_at   INTEGER NOT NULL,
  duration_ms  INTEGER NOT NULL DEFAULT 0,
  output_bytes INTEGER NOT NULL DEFAULT 0,
  live         TEXT NOT NULL DEFAULT '',
  tree         TEXT NOT NULL,
  tree_after   TEXT NOT NULL DEFAULT ''
);
CREATE INDEX runs_project ON runs (project, seq);
CREATE INDEX runs_action ON runs (project, action, seq) WHERE action <> '';

-- Every run before seq has ended. An index of open runs would cost each run two more page writes.
CREATE TABLE runs_ended (seq INTEGER NOT NULL);
INSERT INTO runs_ended VALUES (0);

-- Callers that join one run may each name another card.
CREATE TABLE run_cards (
  project TEXT NOT NULL,
  card    TEXT NOT NULL,
  seq     INTEGER NOT NULL,
  PRIMARY KEY (project, card, seq)
) WITHOUT ROWID;

-- Only hashes, so that reading the database signs nobody in.
CREATE TABLE browser_keys (
  hash    TEXT PRIMARY KEY,
  used_at INTEGER NOT NULL
) WITHOUT ROWID;
