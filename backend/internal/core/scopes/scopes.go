// Package scopes gives the folder and the environment in which a project's commands are judged and run.
package scopes

import (
	"slices"
	"sync"

	"runboard/backend/policy"
	"runboard/backend/shellenv"
)

// Scopes is safe for concurrent use.
type Scopes struct {
	login *shellenv.Cache
	known sync.Map // project root → runEnv
}

// runEnv is the environment of runs, as made from one capture of the owner's login shell.
type runEnv struct {
	from *shellenv.Snapshot
	env  []string
}

// New makes scopes from the owner's login environment.
func New(login *shellenv.Cache) *Scopes { return &Scopes{login: login} }

// Of gives the scope of root, which is the project's own or that of a worktree.
// The first call for a project waits for the login shell.
func (s *Scopes) Of(project, root string) policy.Scope {
	snapshot := s.login.Get(project)
	cached, _ := s.known.Load(project)
	if known, ok := cached.(runEnv); ok && known.from == snapshot {
		return policy.Scope{Root: root, Env: known.env}
	}
	env := slices.Clip(policy.RunEnv(snapshot.Env))
	s.known.Store(project, runEnv{snapshot, env})
	return policy.Scope{Root: root, Env: env}
}
