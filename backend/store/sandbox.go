package store

import (
	"database/sql"

	"runboard/backend/api"
)

// SandboxSwitch reads the owner's choice for a project. decided is false if they have made none.
func (s *Store) SandboxSwitch(project string) (enabled, decided bool, err error) {
	return selectOne(s, scanValue[bool], "SELECT enabled FROM sandbox_switches WHERE project = ?", project)
}

// SetSandboxSwitch saves the owner's choice for a project.
func (tx *Tx) SetSandboxSwitch(project string, enabled bool) error {
	return tx.run("INSERT OR REPLACE INTO sandbox_switches (project, enabled) VALUES (?, ?)", project, enabled)
}

// SandboxGrants lists the grants that hold in a project, those for all projects included.
func (s *Store) SandboxGrants(project string) ([]api.Grant, error) {
	return selectAll(s, func(rows *sql.Rows) (grant api.Grant, err error) {
		err = rows.Scan(&grant.Need.Kind, &grant.Need.Name, &grant.Everywhere, timeColumn{&grant.KeptAt})
		return grant, err
	}, "SELECT kind, name, project = '', kept_at FROM sandbox_grants WHERE project IN (?, '') ORDER BY kind, name, project", project)
}

// AddSandboxGrant keeps a grant, unless it is kept already.
func (tx *Tx) AddSandboxGrant(project string, grant api.Grant) error {
	return tx.run("INSERT OR IGNORE INTO sandbox_grants (project, kind, name, kept_at) VALUES (?, ?, ?, ?)",
		grantOwner(project, grant), string(grant.Need.Kind), grant.Need.Name, grant.KeptAt.UnixMilli())
}

// RemoveSandboxGrant deletes a grant.
func (tx *Tx) RemoveSandboxGrant(project string, grant api.Grant) error {
	return tx.run("DELETE FROM sandbox_grants WHERE project = ? AND kind = ? AND name = ?", grantOwner(project, grant), string(grant.Need.Kind), grant.Need.Name)
}

func grantOwner(project string, grant api.Grant) string {
	if grant.Everywhere {
		return ""
	}
	return project
}
