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
	// Root, if set, is the working tree that the chip speaks of. See ResultOn.
	Root string

	// inputs, if set, is the stored form of the only inputs that count.
	inputs string
}

// WithInputs leaves out the runs that had any other inputs than these.
func (of CheckRuns) WithInputs(inputs map[string]string) CheckRuns {
	of.inputs = jsonText(inputs)
	return of
}

// results gives the end of a query, from INDEXED BY on, for the runs that came to an end and meet a condition.
func (of CheckRuns) results(index, condition string, values ...any) (query string, args []any) {
	args = append([]any{of.Project, of.Action}, values...)
	if of.Card != "" {
		index, condition, args = "runs_per_card", condition+" AND per_card AND card = ? COLLATE NOCASE", append(args, of.Card)
	}
	if of.inputs != "" {
		// A run with no inputs stores an empty text.
		condition, args = condition+" AND iif(inputs = '', '{}', inputs) = ?", append(args, of.inputs)
	}
	return " INDEXED BY " + index + ` WHERE project = ? AND action = ? AND action <> ''
		AND status IN ('finished', 'timed_out') AND ` + condition, args
}

func (s *Store) newestResult(of CheckRuns, index, condition string, values ...any) (Run, bool, error) {
	query, args := of.results(index, condition, values...)
	return selectOne(s, scanRun, selectRuns+query+" ORDER BY seq DESC LIMIT 1", args...)
}

const (
	runPassed = "(status = 'finished' AND exit_code IS 0)"
	// runDecides holds for a run that tells something of the tree that it started on. A pass does
	// only if it saw no other tree. A failure always does, whatever it left behind.
	runDecides = "definition = ? AND tree = ? AND (NOT " + runPassed + " OR tree_after = tree AND id NOT IN (SELECT run_id FROM disturbed_runs))"
)

// ResultOn is the run that decides how a definition stands on that tree: the newest that failed
// on it, or passed and saw no other tree from start to end.
//
// With of.Root set, that root's own runs come first. Failing those, a pass in another root counts
// unless it was followed there by a failure. Another root's failure never counts, since it may be
// caused by what is not in the fingerprint, such as packages that are not installed there.
func (s *Store) ResultOn(of CheckRuns, definition, tree string) (Run, bool, error) {
	if of.Root == "" {
		return s.newestResult(of, "runs_by_tree", runDecides, definition, tree)
	}
	own, found, err := s.newestResult(of, "runs_by_tree", runDecides+" AND cwd = ?", definition, tree, of.Root)
	if found || err != nil {
		return own, found, err
	}
	query, args := of.results("runs_by_tree", runDecides, definition, tree)
	return selectOne(s, scanRun, selectRuns+" WHERE seq IN (SELECT max(seq) FROM runs"+query+" GROUP BY cwd) AND "+runPassed+" ORDER BY seq DESC LIMIT 1", args...)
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
