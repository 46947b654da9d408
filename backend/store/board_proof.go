package store

import "database/sql"

const (
	keptTreesPerAction = 8
	keptTreeBytes      = 64 << 20
)

// CheckRuns selects the runs that bear on one chip.
type CheckRuns struct {
	Project, Action string
	// Card is set for an action that takes inputs or card values.
	Card string
}

func (s *Store) newestResult(of CheckRuns, index, condition string, args ...any) (Run, bool, error) {
	if args = append([]any{of.Project, of.Action}, args...); of.Card != "" {
		index, condition, args = "runs_per_card", condition+" AND per_card AND card = ? COLLATE NOCASE", append(args, of.Card)
	}
	return selectOne(s, scanRun, selectRuns+" INDEXED BY "+index+` WHERE project = ? AND action = ? AND action <> ''
		AND status IN ('finished', 'timed_out') AND `+condition+" ORDER BY seq DESC LIMIT 1", args...)
}

// ResultOn is the newest run of a definition that saw that tree, and no other, from start to end.
func (s *Store) ResultOn(of CheckRuns, definition, tree string) (Run, bool, error) {
	return s.newestResult(of, "runs_by_tree", `definition = ? AND tree = ? AND (tree_after = tree OR status = 'timed_out')
		AND id NOT IN (SELECT run_id FROM disturbed_runs)`, definition, tree)
}

// ResultIn is the newest run that came to an end in a working root, or in any if that is empty.
func (s *Store) ResultIn(of CheckRuns, root string) (Run, bool, error) {
	if root == "" {
		return s.newestResult(of, "runs_action", "TRUE")
	}
	return s.newestResult(of, "runs_by_root", "cwd = ?", root)
}

// CardsThatRan names the cards that have runs of their own of an action.
func (s *Store) CardsThatRan(project, action string) ([]string, error) {
	return selectAll(s, scanValue[string], `SELECT DISTINCT card COLLATE NOCASE FROM runs INDEXED BY runs_per_card
		WHERE project = ? AND action = ? AND per_card AND card <> ''`, project, action)
}

// MarkDisturbed records that files changed under a run.
func (tx *Tx) MarkDisturbed(runID string, files []string) error {
	return tx.run("INSERT OR IGNORE INTO disturbed_runs (run_id, files) VALUES (?, ?)", runID, jsonText(files))
}

// Disturbance gives what MarkDisturbed recorded.
func (s *Store) Disturbance(runID string) ([]string, error) {
	files, _, err := selectOne(s, func(rows *sql.Rows) (files []string, err error) {
		err = rows.Scan(jsonColumn{&files})
		return files, err
	}, "SELECT files FROM disturbed_runs WHERE run_id = ?", runID)
	return files, err
}

// PutTree keeps the files behind a fingerprint, and drops the oldest beyond the bounds.
func (tx *Tx) PutTree(project, action, tree string, files []byte) error {
	err := tx.run("INSERT OR REPLACE INTO trees (project, action, tree, files) VALUES (?, ?, ?, ?)", project, action, tree, files)
	if err != nil {
		return err
	}
	return tx.run(`DELETE FROM trees WHERE seq IN (SELECT seq FROM (
		SELECT seq, row_number() OVER (PARTITION BY project, action ORDER BY seq DESC) AS age,
			sum(length(files)) OVER (ORDER BY seq DESC) AS bytes FROM trees
	) WHERE age > ? OR bytes > ?)`, keptTreesPerAction, keptTreeBytes)
}

// Tree gives what PutTree kept, if it still does.
func (s *Store) Tree(project, action, tree string) ([]byte, bool, error) {
	return selectOne(s, scanValue[[]byte], "SELECT files FROM trees WHERE project = ? AND action = ? AND tree = ?", project, action, tree)
}
