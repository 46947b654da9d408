// Package worktree gives a card a git worktree and branch of its own, compares
// it with the branch that it came from, and merges it back.
//
// A merge is worked out apart from both checkouts, so one that cannot be made
// changes neither. Nothing that is not in a commit is deleted unless the caller
// has seen it listed. Git runs with no hooks, since a worktree can rewrite them.
package worktree

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"runboard/backend/api"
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
	ctx  context.Context
	repo Repository
	dir  string
	env  []string
	err  *error
}

func (r Repository) git(ctx context.Context) git {
	env := slices.DeleteFunc(slices.Clone(r.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS", "GIT_DIFF_OPTS"}, name)
	})
	return git{ctx, r, r.Root, append(env, "GIT_OPTIONAL_LOCKS=0"), new(error)}
}

func (g git) in(dir string) git {
	g.dir = dir
	return g
}

func (g git) with(variables ...string) git {
	g.env = slices.Concat(g.env, variables)
	return g
}

func (g git) fail(err error) {
	if *g.err == nil {
		*g.err = err
	}
}

// capped drops what is written past its limit.
type capped struct {
	kept  bytes.Buffer
	limit int
}

func (c *capped) Write(data []byte) (int, error) {
	c.kept.Write(data[:min(len(data), c.limit-c.kept.Len())])
	return len(data), nil
}

// exec counts an exit code above tolerated as a failure.
func (g git) exec(tolerated int, args ...string) (output string, code int) {
	if g.fail(g.ctx.Err()); *g.err != nil {
		return "", -1
	}
	stdout, stderr := &capped{limit: maxOutput}, &capped{limit: 2000}
	process, err := g.repo.Supervisor.Start(proc.Spec{
		Label: "git", Dir: g.dir, Env: g.env, Stdout: stdout, Stderr: stderr,
		Argv: append([]string{"git", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=", "-c", "maintenance.auto=false", "-c", "gc.auto=0"}, args...),
	})
	if err != nil {
		g.fail(api.Errorf(api.CodeUnavailable, "Git could not be started: %w.", err))
		return "", -1
	}
	select {
	case <-process.Done():
	case <-g.ctx.Done():
		process.Stop()
		<-process.Done()
	}
	if code = process.ExitCode(); code > tolerated {
		g.fail(errors.Join(g.ctx.Err(), api.Errorf(api.CodeRefused, "git %s failed: %s", args[0], strings.TrimSpace(stderr.kept.String()))))
	}
	return stdout.kept.String(), code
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
