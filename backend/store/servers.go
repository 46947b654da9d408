package store

import (
	"database/sql"

	"runboard/backend/api"
)

// SecretNames lists what the app has put in the keychain, by name.
func (s *Store) SecretNames() ([]api.Secret, error) {
	return selectAll(s, func(rows *sql.Rows) (secret api.Secret, err error) {
		err = rows.Scan(&secret.Project, &secret.Name, timeColumn{&secret.UpdatedAt}, &secret.Origin)
		return secret, err
	}, "SELECT project, name, updated_at, origin FROM secret_names ORDER BY name, project")
}

// PutSecretName notes that a secret was set.
func (tx *Tx) PutSecretName(secret api.Secret) error {
	return tx.run("INSERT OR REPLACE INTO secret_names (project, name, updated_at, origin) VALUES (?, ?, ?, ?)",
		secret.Project, secret.Name, unixMilli(secret.UpdatedAt), string(secret.Origin))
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

// WithdrawServer takes back a server's sharing and its allows. Its denies stay.
func (tx *Tx) WithdrawServer(project, server string) error {
	if err := tx.ShareServer(project, server, false); err != nil {
		return err
	}
	return tx.run("DELETE FROM tool_decisions WHERE project = ? AND server = ? AND decision != ?", project, server, string(api.DecisionDeny))
}

// ForgetServer removes all that a project has stored under a server's name.
func (tx *Tx) ForgetServer(project, server string) error {
	for _, table := range []string{"shared_servers", "tool_decisions", "server_identities"} {
		if err := tx.run("DELETE FROM "+table+" WHERE project = ? AND server = ?", project, server); err != nil {
			return err
		}
	}
	return nil
}

// CopyServerChoices gives the name to the sharing and the decisions of the name from, in place of its own.
func (tx *Tx) CopyServerChoices(project, from, to string) error {
	if err := tx.ForgetServer(project, to); err != nil {
		return err
	}
	if err := tx.run("INSERT INTO shared_servers (project, server) SELECT project, ? FROM shared_servers WHERE project = ? AND server = ?", to, project, from); err != nil {
		return err
	}
	return tx.run(`INSERT INTO tool_decisions (project, server, tool, decision, digest)
		SELECT project, ?, tool, decision, digest FROM tool_decisions WHERE project = ? AND server = ?`, to, project, from)
}

// ServerIdentity is the server that a name last stood for in a project.
type ServerIdentity struct {
	Server string
	// File holds its entry, and Target is a hash of its command line or address.
	File, Target string
	// Gone is set while no entry has the name.
	Gone bool
}

// ServerIdentities lists a project's.
func (s *Store) ServerIdentities(project string) ([]ServerIdentity, error) {
	return selectAll(s, func(rows *sql.Rows) (id ServerIdentity, err error) {
		err = rows.Scan(&id.Server, &id.File, &id.Target, &id.Gone)
		return id, err
	}, "SELECT server, file, target, gone FROM server_identities WHERE project = ?", project)
}

// PutServerIdentity saves one. An identity with nothing but a name is deleted.
func (tx *Tx) PutServerIdentity(project string, id ServerIdentity) error {
	if id == (ServerIdentity{Server: id.Server}) {
		return tx.run("DELETE FROM server_identities WHERE project = ? AND server = ?", project, id.Server)
	}
	return tx.run("INSERT OR REPLACE INTO server_identities (project, server, file, target, gone) VALUES (?, ?, ?, ?, ?)",
		project, id.Server, id.File, id.Target, id.Gone)
}

// ProjectsWithServers lists the projects, open or not, in which a server was ever in force or has choices.
func (s *Store) ProjectsWithServers() ([]string, error) {
	return selectAll(s, scanValue[string], `SELECT project FROM trust WHERE kind = ?
		UNION SELECT project FROM server_identities UNION SELECT project FROM shared_servers UNION SELECT project FROM tool_decisions`, string(api.EntryServer))
}
