package store

import (
	"cmp"
	"database/sql"
	"strings"
	"time"

	"runboard/backend/api"
)

// Run is a run's record with what makes it proof.
type Run struct {
	api.Run
	// Definition is the trust.Hash of the action's definition.
	Definition string
	// PerCard is set when the action took inputs or card values.
	PerCard bool
	// Tree and TreeAfter are fingerprints from the run's start and end; empty if none was taken.
	Tree, TreeAfter string
}

const selectRuns = `SELECT id, runs.project, cwd, kind, command, action, inputs, service, runs.card, client, reason, allowed_by, created_at,
	definition, per_card, status, exit_code, error, started_at, duration_ms, output_bytes, live, tree, tree_after, sandbox, exits, blocked, changes FROM runs`

const whereUnfinished = " WHERE seq >= (SELECT seq FROM runs_ended) AND status IN ('queued', 'running')"

// markEvery is how many runs pass between two moves of the mark in runs_ended.
const markEvery = 256

func scanRun(rows *sql.Rows) (r Run, err error) {
	var started time.Time
	err = rows.Scan(&r.RunID, &r.Project, &r.Cwd, &r.Kind, &r.Command, &r.Action, jsonColumn{&r.Inputs}, &r.Service, &r.Card,
		&r.Client, &r.Reason, &r.AllowedBy, timeColumn{&r.CreatedAt}, &r.Definition, &r.PerCard, &r.Status, &r.ExitCode, &r.Error,
		timeColumn{&started}, &r.DurationMS, &r.OutputBytes, jsonColumn{&r.Live}, &r.Tree, &r.TreeAfter, &r.Sandbox, jsonColumn{&r.Exits}, jsonColumn{&r.Blocked}, jsonColumn{&r.Changes})
	if !started.IsZero() {
		r.StartedAt = &started
	}
	return r, err
}

func startedMilli(r Run) int64 {
	if r.StartedAt == nil {
		return 0
	}
	return r.StartedAt.UnixMilli()
}

// AddRun records a run before it starts.
func (tx *Tx) AddRun(r Run) error {
	inputs := ""
	if len(r.Inputs) > 0 {
		inputs = jsonText(r.Inputs)
	}
	added, err := tx.Exec(`INSERT INTO runs (id, project, cwd, kind, command, action, inputs, service, card, client, reason, allowed_by,
		created_at, definition, per_card, status, started_at, tree, sandbox) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.RunID, r.Project, r.Cwd, string(r.Kind), r.Command, r.Action, inputs, r.Service, r.Card, r.Client, r.Reason, r.AllowedBy,
		r.CreatedAt.UnixMilli(), r.Definition, r.PerCard, string(r.Status), startedMilli(r), r.Tree, string(r.Sandbox))
	if err != nil {
		return err
	}
	if seq, _ := added.LastInsertId(); seq%markEvery == 0 {
		err = tx.run("UPDATE runs_ended SET seq = coalesce((SELECT min(seq) FROM runs"+whereUnfinished+"), ?)", seq)
	}
	if err != nil || r.Card == "" {
		return err
	}
	return tx.LinkRun(r.RunID, r.Card)
}

// LinkRun credits a run to a card.
func (tx *Tx) LinkRun(runID, card string) error {
	return tx.run("INSERT OR IGNORE INTO run_cards (project, card, seq) SELECT project, ?, seq FROM runs WHERE id = ?", card, runID)
}

// UpdateRun records that a run left the queue or ended.
func (tx *Tx) UpdateRun(r Run) error {
	blocked, exits := "", ""
	if len(r.Exits) > 0 {
		exits = jsonText(r.Exits)
	}
	if len(r.Blocked) > 0 {
		blocked = jsonText(r.Blocked)
	}
	return tx.run(`UPDATE runs SET status = ?, exit_code = ?, error = ?, started_at = ?, duration_ms = ?, output_bytes = ?, live = ?,
		tree = ?, tree_after = ?, sandbox = ?, exits = ?, blocked = ?, changes = ? WHERE id = ?`,
		string(r.Status), r.ExitCode, r.Error, startedMilli(r), r.DurationMS, r.OutputBytes, jsonText(r.Live), r.Tree, r.TreeAfter,
		string(r.Sandbox), exits, blocked, changesText(r.Changes), r.RunID)
}

// Run finds one by id.
func (s *Store) Run(id string) (Run, bool, error) {
	return selectOne(s, scanRun, selectRuns+" WHERE id = ?", id)
}

// UnfinishedRuns are recorded as queued or running.
func (s *Store) UnfinishedRuns() ([]Run, error) {
	return selectAll(s, scanRun, selectRuns+whereUnfinished)
}

// ActionRuns are the latest runs of an action, newest first.
func (s *Store) ActionRuns(project, action string, limit int) ([]Run, error) {
	return selectAll(s, scanRun, selectRuns+" WHERE project = ? AND action = ? AND action <> '' ORDER BY seq DESC LIMIT ?", project, action, limit)
}

// Runs pages runs, newest first. Card counts only together with Project.
func (s *Store) Runs(page api.RunsInput) ([]Run, error) {
	from, order := selectRuns, "runs.seq"
	where, args := []string{"TRUE"}, []any{}
	keep := func(condition string, values ...any) { where, args = append(where, condition), append(args, values...) }
	switch {
	case page.Card != "":
		from, order = from+" JOIN run_cards ON run_cards.seq = runs.seq", "run_cards.seq"
		keep("run_cards.project = ? AND run_cards.card = ?", page.Project, page.Card)
	case page.Project != "":
		keep("project = ?", page.Project)
	}
	if page.Before != "" {
		keep(order+" < (SELECT seq FROM runs WHERE id = ?)", page.Before)
	}
	if page.Failed {
		keep("status NOT IN ('queued', 'running') AND exit_code IS NOT 0")
	}
	if page.Query != "" {
		keep("instr(lower(command || ' ' || action || ' ' || client || ' ' || runs.card), lower(?))", page.Query)
	}
	return selectAll(s, scanRun, from+" WHERE "+strings.Join(where, " AND ")+" ORDER BY "+order+" DESC LIMIT ?",
		append(args, cmp.Or(page.Limit, 100))...)
}
