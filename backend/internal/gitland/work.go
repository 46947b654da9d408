package gitland

import (
	"context"
	"errors"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
)

// ErrNothingToLand means that a card's base already has all of its work.
var ErrNothingToLand = errors.New("nothing to land")

// Work is what a card's worktree holds at one moment, merged with its base.
type Work struct {
	Tree api.Worktree
	// Head is the worktree's commit, and Files the git tree of its files, uncommitted ones too.
	Head, Files string
	// Base is the commit that the work would land on. Merged is the git tree of the two together,
	// in which the files named in Conflicts have conflict markers.
	Base, Merged string
	Conflicts    []string
	// Behind is set if Base has commits that the worktree lacks.
	Behind bool

	// ref is what the worktree has checked out.
	ref string
	// parents are those that a commit of the uncommitted files gets. There are none if all is committed.
	parents []string
}

// Conflict is the refusal of work that has conflicts, and nil for any other.
func (w Work) Conflict() error {
	if len(w.Conflicts) == 0 {
		return nil
	}
	return Refuse(api.FaultConflict, w.Conflicts, "This card and %s changed the same parts of these files.", w.Tree.Base)
}

// Reading says which work to read.
type Reading struct {
	Tree api.Worktree
	// Files is the snapshot of the worktree.
	Files string
	// Unresolved is the commit with conflict markers that BringIn made, if any. The resolution takes its place in history.
	Unresolved string
	// AtFork takes for the base the commit where the work left it, as a pull request does.
	AtFork bool
}

// Read merges a card's work with its base. It changes no checkout and no branch.
func (r Repository) Read(ctx context.Context, in Reading) (Work, error) {
	g := r.git(ctx, in.Tree.Dir)
	work := Work{Tree: in.Tree, Files: in.Files, Head: g.commitOf("HEAD"), Base: g.commitOf(heads + in.Tree.Base), ref: g.headRef()}
	switch operation := g.unfinished(g.dataDir()); {
	case operation != "":
		g.Fail(Refuse(api.FaultUnfinished, nil, "The worktree is in the middle of %s. Finish or abort that first.", operation))
	case work.Base == "":
		g.Fail(Refuse(api.FaultOther, nil, "The branch %s, which this worktree started from, is gone. Merge %s by hand.", in.Tree.Base, in.Tree.Branch))
	case work.ref == heads+in.Tree.Base:
		g.Fail(Refuse(api.FaultUnfinished, nil, "The worktree is on %s itself. Switch it back to %s.", in.Tree.Base, in.Tree.Branch))
	}
	if edited := g.editedSubmodules(in.Files); len(edited) > 0 {
		g.Fail(Refuse(api.FaultUnfinished, edited, "These submodules have uncommitted edits, which would be left out. Commit them inside the submodule first."))
	}
	fork, related := g.Ask("merge-base", work.Base, work.Head)
	if !related {
		g.Fail(Refuse(api.FaultOther, nil, "This worktree no longer shares any history with %s.", in.Tree.Base))
	}
	if in.AtFork {
		work.Base = fork
	}
	if g.treeOf(work.Head) != in.Files {
		work.parents = []string{work.Head}
		if work.Head == in.Unresolved {
			work.parents = strings.Fields(g.Run("rev-parse", work.Head+"^@"))
		}
	}
	work.Merged, work.Behind = in.Files, fork != work.Base
	if marked := g.markedFiles(fork, in.Files); len(marked) > 0 {
		g.Fail(Refuse(api.FaultConflict, marked, "These files still hold conflict markers."))
	}
	if work.Behind {
		work.Merged, work.Conflicts = g.merge(work.Base, g.draft(work))
	}
	if len(work.Conflicts) == 0 && work.Merged == g.treeOf(work.Base) {
		g.Fail(ErrNothingToLand)
	}
	return work, g.Err()
}

// HasWork reports whether a worktree holds any change that its base lacks, or that is not committed.
func (r Repository) HasWork(ctx context.Context, tree api.Worktree) (bool, error) {
	g := r.git(ctx, tree.Dir)
	has := !g.Contains(heads+tree.Base, "HEAD") || g.isEdited()
	return has, g.Err()
}

// Holds reports whether a worktree is at a commit, with nothing uncommitted.
func (r Repository) Holds(ctx context.Context, tree api.Worktree, commit string) (bool, error) {
	g := r.git(ctx, tree.Dir)
	holds := g.commitOf("HEAD") == commit && !g.isEdited()
	return holds, g.Err()
}

func (g git) isEdited() bool {
	return g.Run("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none") != ""
}

// Subjects gives those of a card's own commits, newest first.
func (r Repository) Subjects(ctx context.Context, tree api.Worktree) ([]string, error) {
	g := r.git(ctx, tree.Dir)
	subjects := g.Run("rev-list", "--no-commit-header", "--no-merges", "--max-count=100", "--format=%s", heads+tree.Base+"..HEAD", "--")
	return strings.FieldsFunc(subjects, func(r rune) bool { return r == '\n' }), g.Err()
}

// operations are what git leaves in a checkout's own folder while it waits for its user.
var operations = []struct{ file, name string }{
	{"rebase-merge", "a rebase"}, {"rebase-apply", "a rebase"}, {"MERGE_HEAD", "a merge"}, {"CHERRY_PICK_HEAD", "a cherry-pick"},
	{"REVERT_HEAD", "a revert"}, {"sequencer", "a cherry-pick or revert"}, {"BISECT_LOG", "a bisection"},
}

// unfinished names the operation that a checkout is in the middle of, if any.
func (g git) unfinished(dataDir string) string {
	for _, operation := range operations {
		if !g.Failed() && exists(dataDir, operation.file) {
			return operation.name
		}
	}
	if g.Run("ls-files", "--unmerged") != "" {
		return "resolving conflicts"
	}
	return ""
}

// ownMarker matches the markers that merge writes, which name commits by their whole ids. Text that merely shows a marker does not.
const ownMarker = `^(<{7}|>{7}) [0-9a-f]{40}`

// markedFiles names the changed files that hold such markers.
func (g git) markedFiles(from, to string) []string {
	var touched []string
	for _, name := range g.List("diff-tree", "-r", "-z", "--name-only", "--no-renames", "-G"+ownMarker, from, to) {
		touched = append(touched, ":(literal)"+name)
	}
	if len(touched) == 0 {
		return nil
	}
	output, _ := g.Ask(slices.Concat([]string{"grep", "-z", "-l", "-E", "--no-color", "--no-recurse-submodules", "-e", ownMarker, to, "--"}, touched)...)
	marked := gitrun.Fields(output)
	for i, name := range marked {
		marked[i] = strings.TrimPrefix(name, to+":")
	}
	return marked
}

// draft gives the work as a commit that serves only to be merged. It needs neither the owner's name nor their key.
func (g git) draft(work Work) string {
	if work.parents == nil {
		return work.Head
	}
	g.Git.Env = slices.Concat(g.Git.Env, []string{"GIT_AUTHOR_NAME=Runboard", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=Runboard", "GIT_COMMITTER_EMAIL="})
	return g.commitTree("--no-gpg-sign", work.Files, "Draft", work.parents)
}

func (g git) merge(base, work string) (tree string, conflicts []string) {
	const wrongUsage = 129
	output, code := g.Exec(wrongUsage, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, work)
	fields := gitrun.Fields(output)
	switch {
	case code == wrongUsage:
		g.Fail(api.Errorf(api.CodeUnavailable, "Landing takes git 2.38 or newer."))
	case code > 1 || len(fields) == 0:
		// Running it again brings git's own complaint into the error.
		g.Run("merge-tree", "--write-tree", base, work)
	case code == 1 && len(fields) == 1:
		return fields[0], []string{"a folder that both sides renamed"}
	default:
		return fields[0], fields[1:]
	}
	return "", nil
}
