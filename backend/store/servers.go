package store

import (
	"database/sql"

	"runboard/backend/api"
)

// SecretNames lists what the app has put in the keychain, by name.
func (s *Store) SecretNames() ([]api.Secret, error) {
	return selectAll(s, func(rows *sql.Rows) (secret api.Secret, err error) {
		err = rows.Scan(&secret.Project, &secret.Name, timeColumn{&secret.UpdatedAt})
		return secret, err
	}, "SELECT project, name, updated_at FROM secret_names ORDER BY name, project")
}

// PutSecretName notes that a secret was set.
func (tx *Tx) PutSecretName(secret api.Secret) error {
	return tx.run("INSERT OR REPLACE INTO secret_names (project, name, updated_at) VALUES (?, ?, ?)",
		secret.Project, secret.Name, unixMilli(secret.UpdatedAt))
}

// RemoveSecretName notes that a secret was deleted.
func (tx *Tx) RemoveSecretName(project, name string) error {
	return tx.run("DELETE FROM secret_names WHERE project = ? AND name = ?", project, name)
}

// SharedServers names the servers whose tools a project's agents see.
func (s *Store) SharedServers(project string) ([]string, error) {
	return selectAll(s, scanValue[string], "SELECT server FROM shared_servers WHERE project = ?", project)
}

// ShareServer shares a server or withdraws it.
func (tx *Tx) ShareServer(project, server string, shared bool) error {
	if shared {
		return tx.run("INSERT OR IGNORE INTO shared_servers (project, server) VALUES (?, ?)", project, server)
	}
	return tx.run("DELETE FROM shared_servers WHERE project = ? AND server = ?", project, server)
}

// ToolDecision is the owner's word on a tool, as it was when its digest was taken.
type ToolDecision struct {
	Server, Tool string
	Decision     api.Decision
	Digest       string
}

// ToolDecisions lists a project's.
func (s *Store) ToolDecisions(project string) ([]ToolDecision, error) {
	return selectAll(s, func(rows *sql.Rows) (d ToolDecision, err error) {
		err = rows.Scan(&d.Server, &d.Tool, &d.Decision, &d.Digest)
		return d, err
	}, "SELECT server, tool, decision, digest FROM tool_decisions WHERE project = ?", project)
}

// PutToolDecision saves one.
func (tx *Tx) PutToolDecision(project string, d ToolDecision) error {
	return tx.run("INSERT OR REPLACE INTO tool_decisions (project, server, tool, decision, digest) VALUES (?, ?, ?, ?, ?)",
		project, d.Server, d.Tool, string(d.Decision), d.Digest)
}
