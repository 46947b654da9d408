package store

import (
	"database/sql"

	"runboard/backend/api"
)

func scanUndo(rows *sql.Rows) (step api.UndoStep, err error) {
	err = rows.Scan(jsonColumn{&step})
	return step, err
}

// SaveUndo adds or replaces the record of an undo.
func (tx *Tx) SaveUndo(step api.UndoStep, unfinished bool) error {
	return tx.run(`INSERT INTO undos (id, run_id, step, unfinished) VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET step = excluded.step, unfinished = excluded.unfinished`, step.ID, step.RunID, jsonText(step), unfinished)
}

// DeleteUndo forgets an undo that changed nothing.
func (tx *Tx) DeleteUndo(id string) error { return tx.run("DELETE FROM undos WHERE id = ?", id) }

// SetRunChanges replaces what an ended run's record says of its changes.
func (tx *Tx) SetRunChanges(runID string, changes *api.RunChanges) error {
	return tx.run("UPDATE runs SET changes = ? WHERE id = ?", changesText(changes), runID)
}

func changesText(changes *api.RunChanges) string {
	if changes == nil {
		return ""
	}
	return jsonText(changes)
}

// Undo finds one by id.
func (s *Store) Undo(id string) (api.UndoStep, bool, error) {
	return selectOne(s, scanUndo, "SELECT step FROM undos WHERE id = ?", id)
}

// Undos are the finished undos and redos of a run, oldest first.
func (s *Store) Undos(runID string) ([]api.UndoStep, error) {
	return selectAll(s, scanUndo, "SELECT step FROM undos WHERE run_id = ? AND NOT unfinished ORDER BY rowid", runID)
}

// UnfinishedUndos were begun, and their outcome was never recorded.
func (s *Store) UnfinishedUndos() ([]api.UndoStep, error) {
	return selectAll(s, scanUndo, "SELECT step FROM undos WHERE unfinished ORDER BY rowid")
}
