// Package worktree gives a card a git worktree and branch of its own, compares
// it with the branch that it came from, and merges it back.
//
// A merge is worked out apart from both checkouts, so one that cannot be made
// changes neither. Nothing that is not in a commit is deleted unless the caller
// has seen it listed. Git runs with no hooks, since a worktree can rewrite them.
package worktree

import (
	"context"
	"strings"

	"runboard/backend/internal/gitrun"
	"runboard/backend/proc"
)

const maxOutput = 16 << 20

// Repository is a project's main checkout.
type Repository struct {
	Root       string
	Supervisor *proc.Supervisor
	// Env is the owner's login environment.
	Env []string
}

// git runs commands in one folder, until one fails.
type git struct{ gitrun.Steps }

// git allows the owner's filters, because checking out, committing and merging would otherwise
// store the wrong contents for a file that has one.
func (r Repository) git(ctx context.Context) git {
	runner := gitrun.Git{Dir: r.Root, Env: r.Env, Allow: gitrun.OwnersFilters, Supervisor: r.Supervisor, MaxOutput: maxOutput}
	return git{runner.Steps(ctx)}
}

// in gives a git for another folder. A failure of either one stops both.
func (g git) in(dir string) git {
	g.Git.Dir = dir
	return g
}

func (g git) commitOf(name string) (string, bool) {
	return g.Ask("rev-parse", "--quiet", "--verify", name+"^{commit}")
}

// branch is empty on a detached HEAD.
func (g git) branch() string {
	ref, _ := g.Ask("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, heads)
}

const heads = "refs/heads/"
