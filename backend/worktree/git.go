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

// git runs commands in one folder. After the first failure it runs none, and err says what failed.
type git struct {
	ctx    context.Context
	runner gitrun.Git
	err    *error
}

// git allows the owner's filters, because checking out, committing and merging would otherwise
// store the wrong contents for a file that has one.
func (r Repository) git(ctx context.Context) git {
	runner := gitrun.Git{Dir: r.Root, Env: r.Env, Allow: gitrun.OwnersFilters, Supervisor: r.Supervisor, MaxOutput: maxOutput}
	return git{ctx: ctx, runner: runner, err: new(error)}
}

// in gives a git for another folder. A failure of either one stops both.
func (g git) in(dir string) git {
	g.runner.Dir = dir
	return g
}

func (g git) fail(err error) {
	if *g.err == nil {
		*g.err = err
	}
}

// exec runs a command, and counts an exit code above tolerated as a failure.
func (g git) exec(tolerated int, args ...string) (output string, code int) {
	g.fail(g.ctx.Err())
	if *g.err != nil {
		return "", -1
	}
	result, err := g.runner.Expect(g.ctx, tolerated, args...)
	g.fail(err)
	return result.Output, result.Code
}

// line gives the one line that a command prints.
func (g git) line(args ...string) string {
	output, _ := g.exec(0, args...)
	return strings.TrimSuffix(output, "\n")
}

// ask is line for a command that says no by exiting with 1.
func (g git) ask(args ...string) (string, bool) {
	output, code := g.exec(1, args...)
	return strings.TrimSuffix(output, "\n"), code == 0
}

// list splits what a command prints with -z.
func (g git) list(args ...string) []string {
	output, _ := g.exec(0, args...)
	return fields(output)
}

func fields(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

func (g git) commitOf(name string) (string, bool) {
	return g.ask("rev-parse", "--quiet", "--verify", name+"^{commit}")
}

// branch is empty on a detached HEAD.
func (g git) branch() string {
	ref, _ := g.ask("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, heads)
}

func (g git) contains(commit, ancestor string) bool {
	_, yes := g.ask("merge-base", "--is-ancestor", ancestor, commit)
	return yes
}

const heads = "refs/heads/"
