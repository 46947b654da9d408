package store

import (
	"database/sql"

	"runboard/backend/api"
)

// PrivateRules are a project's "only for me" rules and remembered lines, oldest first.
// Those of the project "" hold in all projects.
func (s *Store) PrivateRules(project string) ([]api.RuleEntry, error) {
	return selectAll(s, func(rows *sql.Rows) (api.RuleEntry, error) {
		entry := api.RuleEntry{State: api.RuleActive}
		err := rows.Scan(&entry.ID, &entry.Scope, &entry.Card, jsonColumn{&entry.Rule})
		return entry, err
	}, "SELECT id, scope, card, rule FROM private_rules WHERE project = ? ORDER BY rowid", project)
}

// AddPrivateRule saves a private rule or a remembered line.
func (tx *Tx) AddPrivateRule(project string, entry api.RuleEntry) error {
	return tx.run("INSERT OR IGNORE INTO private_rules (project, id, scope, card, rule) VALUES (?, ?, ?, ?, ?)",
		project, entry.ID, string(entry.Scope), entry.Card, jsonText(entry.Rule))
}

// RemovePrivateRule deletes one.
func (tx *Tx) RemovePrivateRule(project, id string) error {
	return tx.run("DELETE FROM private_rules WHERE project = ? AND id = ?", project, id)
}
