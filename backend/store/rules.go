package store

import (
	"database/sql"
	"time"

	"runboard/backend/api"
)

// PrivateRules are a project's "only for me" rules and remembered lines, oldest first.
func (s *Store) PrivateRules(project string) ([]api.RuleEntry, error) {
	return selectAll(s, func(rows *sql.Rows) (api.RuleEntry, error) {
		entry := api.RuleEntry{State: api.RuleActive}
		err := rows.Scan(&entry.ID, &entry.Scope, jsonColumn{&entry.Rule})
		return entry, err
	}, "SELECT id, scope, rule FROM private_rules WHERE project = ? ORDER BY rowid", project)
}

// AddPrivateRule saves a private rule or a remembered line.
func (tx *Tx) AddPrivateRule(project string, entry api.RuleEntry) error {
	return tx.run("INSERT OR IGNORE INTO private_rules (project, id, scope, rule) VALUES (?, ?, ?, ?)",
		project, entry.ID, string(entry.Scope), jsonText(entry.Rule))
}

// RemovePrivateRule deletes one.
func (tx *Tx) RemovePrivateRule(project, id string) error {
	return tx.run("DELETE FROM private_rules WHERE project = ? AND id = ?", project, id)
}

// RuleUse is how often a rule decided a call.
type RuleUse struct {
	ID       string
	Uses     int
	LastUsed time.Time
}

// RuleUses lists the rules of a project that were ever used.
func (s *Store) RuleUses(project string) ([]RuleUse, error) {
	return selectAll(s, func(rows *sql.Rows) (use RuleUse, err error) {
		err = rows.Scan(&use.ID, &use.Uses, timeColumn{&use.LastUsed})
		return use, err
	}, "SELECT id, uses, last_used FROM rule_uses WHERE project = ?", project)
}

// CountRuleUse adds one use.
func (tx *Tx) CountRuleUse(project, id string) error {
	return tx.run(`INSERT INTO rule_uses (project, id, uses, last_used) VALUES (?, ?, 1, ?)
		ON CONFLICT DO UPDATE SET uses = uses + 1, last_used = excluded.last_used`, project, id, time.Now().UnixMilli())
}
