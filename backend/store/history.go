package store

import (
	"cmp"
	"database/sql"
	"math"
	"time"

	"runboard/backend/api"
)

// AddHistory records a decision. A zero At means now.
func (tx *Tx) AddHistory(entry api.HistoryEntry) error {
	return tx.run(`INSERT INTO history (at, project, ruling, subject, decided_by, client, note, run_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		cmp.Or(unixMilli(entry.At), time.Now().UnixMilli()), entry.Project, string(entry.Ruling), entry.Subject,
		entry.By, entry.Client, entry.Note, entry.RunID)
}

// History pages decisions, newest first.
func (s *Store) History(page api.HistoryInput) ([]api.HistoryEntry, error) {
	query := "SELECT id, at, project, ruling, subject, decided_by, client, note, run_id FROM history WHERE id < ?"
	args := []any{cmp.Or(page.Before, math.MaxInt64)}
	if page.Project != "" {
		query, args = query+" AND project = ?", append(args, page.Project)
	}
	return selectAll(s, func(rows *sql.Rows) (e api.HistoryEntry, err error) {
		err = rows.Scan(&e.ID, timeColumn{&e.At}, &e.Project, &e.Ruling, &e.Subject, &e.By, &e.Client, &e.Note, &e.RunID)
		return e, err
	}, query+" ORDER BY id DESC LIMIT ?", append(args, cmp.Or(page.Limit, 100))...)
}

// CommandsAllowedOnce are the command lines among a project's latest decisions that were allowed once.
func (s *Store) CommandsAllowedOnce(project string) ([]string, error) {
	return selectAll(s, scanValue[string], `
		SELECT runs.command FROM (SELECT id, ruling, run_id FROM history WHERE project = ? ORDER BY id DESC LIMIT 500) AS latest
		JOIN runs ON runs.id = latest.run_id
		WHERE latest.ruling = 'once' AND runs.kind = 'command' ORDER BY latest.id DESC`, project)
}
