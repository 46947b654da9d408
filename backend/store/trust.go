package store

import (
	"database/sql"
	"time"

	"runboard/backend/api"
)

// TrustRow is an entry that was accepted or is in force.
type TrustRow struct {
	Hash  string
	Entry string
	// AcceptedAt is zero for one that is not accepted.
	AcceptedAt time.Time
	// Position counts from 1 among the entries in force; 0 is not in force.
	Position int
}

// TrustRows reads one kind of entry of one project.
func (s *Store) TrustRows(project string, kind api.EntryKind) ([]TrustRow, error) {
	return selectAll(s, func(rows *sql.Rows) (row TrustRow, err error) {
		err = rows.Scan(&row.Hash, &row.Entry, timeColumn{&row.AcceptedAt}, &row.Position)
		return row, err
	}, "SELECT hash, entry, accepted_at, position FROM trust WHERE project = ? AND kind = ? ORDER BY position", project, string(kind))
}

// PutTrustRow saves a row, or deletes one that is neither accepted nor in force.
func (tx *Tx) PutTrustRow(project string, kind api.EntryKind, row TrustRow) error {
	if row.AcceptedAt.IsZero() && row.Position == 0 {
		return tx.run("DELETE FROM trust WHERE project = ? AND kind = ? AND hash = ?", project, string(kind), row.Hash)
	}
	return tx.run("INSERT OR REPLACE INTO trust (project, kind, hash, entry, accepted_at, position) VALUES (?, ?, ?, ?, ?, ?)",
		project, string(kind), row.Hash, row.Entry, unixMilli(row.AcceptedAt), row.Position)
}

// DeclinedChanges lists the digests of the changes that the owner has declined in a project.
func (s *Store) DeclinedChanges(project string) ([]string, error) {
	return selectAll(s, scanValue[string], "SELECT digest FROM declined_changes WHERE project = ?", project)
}

// SetDeclined remembers that a change was declined, or forgets it.
func (tx *Tx) SetDeclined(project, digest string, declined bool) error {
	if declined {
		return tx.run("INSERT OR IGNORE INTO declined_changes (project, digest) VALUES (?, ?)", project, digest)
	}
	return tx.run("DELETE FROM declined_changes WHERE project = ? AND digest = ?", project, digest)
}
