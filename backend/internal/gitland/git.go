// Package gitland is the git side of landing a card: reading its work, merging that apart from
// every checkout, making the commits, and moving a branch together with its checkout.
//
// Only Advance and Settle change anything that a person works in. Both are whole or nothing, leave
// unrelated edits alone, and may be called again after a crash. What keeps a card from landing is a *Refusal.
package gitland

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
	"runboard/backend/proc"
)

const heads = "refs/heads/"

// Repository is a project's checkout. Git runs there with the owner's filters and signing program,
// so whatever a confined run has planted must be disarmed before each use.
type Repository struct {
	Root       string
	Supervisor *proc.Supervisor
	// Env is the owner's login environment.
	Env []string
}

// Refusal is a reason not to land that is no fault of git's or the disk's.
type Refusal struct{ api.LandingFailure }

func (r *Refusal) Error() string { return r.Reason }

// AsMerge words the refusal as the outcome of a merge.
func (r *Refusal) AsMerge() api.Merge {
	return api.Merge{Reason: r.Reason + " Nothing was changed.", Conflict: r.Fault == api.FaultConflict, Files: r.Files}
}

// Refuse makes a Refusal.
func Refuse(fault api.LandingFault, files []string, format string, args ...any) error {
	return &Refusal{api.LandingFailure{Fault: fault, Files: files, Reason: fmt.Sprintf(format, args...)}}
}

// git runs commands in one folder, until one fails.
type git struct{ gitrun.Steps }

func (r Repository) git(ctx context.Context, dir string) git {
	return git{gitrun.Git{Dir: dir, Env: r.Env, Allow: gitrun.OwnersFilters, Supervisor: r.Supervisor}.Steps(ctx)}
}

// in gives a git for another folder. A failure of either one stops both.
func (g git) in(dir string) git {
	g.Git.Dir = dir
	return g
}

// apart gives a git whose failures do not stop this one.
func (g git) apart() git { return git{g.Git.Steps(g.Ctx)} }

func (g git) withIndex(file string) git {
	g.Git.Index = file
	return g
}

func (g git) withInput(text string) git {
	g.Git.Input = text
	return g
}

// commitOf is empty if there is no such commit.
func (g git) commitOf(name string) string {
	commit, _ := g.Ask("rev-parse", "--quiet", "--verify", name+"^{commit}")
	return commit
}

func (g git) treeOf(commit string) string { return g.Run("rev-parse", "--verify", commit+"^{tree}") }

// headRef is the branch's full name, or HEAD where that is detached.
func (g git) headRef() string {
	if ref, attached := g.Ask("symbolic-ref", "--quiet", "HEAD"); attached {
		return ref
	}
	return "HEAD"
}

// dataDir is the checkout's own git folder.
func (g git) dataDir() string { return g.Run("rev-parse", "--absolute-git-dir") }

func (g git) setting(name string) string {
	value, _ := g.Ask("config", "--get", name)
	return value
}

const submoduleMode = "160000"

// entry is one side of a change. It has no mode if the path does not exist on that side.
type entry struct{ mode, id string }

func (e entry) isFile() bool      { return e.mode != "" && e.mode != submoduleMode }
func (e entry) isSubmodule() bool { return e.mode == submoduleMode }

type change struct {
	path          string
	before, after entry
}

func (g git) changes(from, to string) (changes []change) {
	side := func(mode, id string) entry {
		if mode == "000000" {
			return entry{}
		}
		return entry{mode, id}
	}
	fields := g.List("diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none", from, to)
	for i := 0; i+1 < len(fields); i += 2 {
		parts := strings.Fields(strings.TrimPrefix(fields[i], ":"))
		changes = append(changes, change{fields[i+1], side(parts[0], parts[2]), side(parts[1], parts[3])})
	}
	return changes
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}
