package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
)

// Behind counts the commits that a worktree's base has and its branch lacks.
func (r Repository) Behind(ctx context.Context, tree api.Worktree) (int, error) {
	g := r.git(ctx)
	g.Fail(r.Check(tree))
	return g.lacking(tree), g.Err()
}

func (g git) lacking(tree api.Worktree) int {
	count, _ := strconv.Atoi(g.Run("rev-list", "--count", heads+tree.Branch+".."+g.baseOf(tree), "--"))
	return count
}

// Update merges a worktree's base into it. Its uncommitted work stays uncommitted, and a conflict
// changes nothing. ownModules are the submodules that held work of the card's, which Furnish must keep.
func (r Repository) Update(ctx context.Context, tree api.Worktree) (update api.WorktreeUpdate, ownModules []string, err error) {
	// Git must not be cut off while it rewrites the files.
	g := r.git(context.WithoutCancel(ctx)).in(tree.Dir)
	g.Fail(r.Check(tree))
	refuse := func(files []string, format string, args ...any) (api.WorktreeUpdate, []string, error) {
		return api.WorktreeUpdate{Reason: fmt.Sprintf(format, args...) + " Nothing was changed.", Files: files}, nil, g.Err()
	}
	// A rebase leaves the worktree on no branch.
	if g.branch() != tree.Branch || g.unfinished() {
		return refuse(nil, "The worktree is not on %s, or is in the middle of a merge or a rebase. Finish that first.", tree.Branch)
	}
	update.Commits = g.lacking(tree)
	if update.Commits == 0 {
		return api.WorktreeUpdate{Updated: g.Err() == nil}, nil, g.Err()
	}
	base, head, before := g.baseOf(tree), g.Run("rev-parse", "HEAD"), g.snapshot()
	after, conflicts := g.mergedFiles(g.standIn(before, head), base)
	committed, committedConflicts := g.mergedFiles(head, base)
	if files := slices.Compact(slices.Sorted(slices.Values(append(conflicts, committedConflicts...)))); len(files) > 0 {
		return refuse(files, "This card and %[1]s changed the same parts of these files. Merge %[1]s in the worktree and resolve them there, or ask the card's agent to.", tree.Base)
	}
	changed := []string{"diff-tree", "-r", "--no-renames", "--name-only", "-z", before, after}
	inTheWay := slices.DeleteFunc(g.List(append(changed, "--diff-filter=A")...), func(name string) bool {
		info, err := os.Lstat(filepath.Join(tree.Dir, name))
		return err != nil || info.IsDir()
	})
	if len(inTheWay) > 0 {
		return refuse(inTheWay, "%s adds these files, which the worktree has as ignored ones. Move them away first.", tree.Base)
	}
	newHead := base
	if !g.Contains(base, head) {
		newHead = g.commit(committed, fmt.Sprintf("Merge %s into %s", tree.Base, tree.Branch), head, base)
	}
	update.Files, ownModules = g.List(changed...), g.status()
	// The files change before the branch does. If the app dies between the two, the next update finishes the job.
	g.Run("add", "--all")
	g.Run("read-tree", "-m", "-u", "--no-recurse-submodules", before, after)
	g.Run("reset", "--quiet", "--intent-to-add", "--no-recurse-submodules", newHead, "--")
	update.Updated = g.Err() == nil
	return update, ownModules, g.Err()
}

// standIn makes a commit that only serves to work out a merge, and so needs neither the owner's name nor their signature.
func (g git) standIn(files, parent string) string {
	g.Git.Env = append(slices.Clone(g.Git.Env),
		"GIT_AUTHOR_NAME=Runboard", "GIT_AUTHOR_EMAIL=runboard@localhost", "GIT_COMMITTER_NAME=Runboard", "GIT_COMMITTER_EMAIL=runboard@localhost")
	return g.Run("commit-tree", "--no-gpg-sign", "-m", "Uncommitted work", "-p", parent, files)
}

// mergedFiles works out the merge of two commits as a git tree, without touching any checkout.
func (g git) mergedFiles(ours, theirs string) (files string, conflicts []string) {
	output, _ := g.Ask("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	merged := gitrun.Fields(output)
	if len(merged) == 0 {
		g.Fail(api.Errorf(api.CodeConflict, "Git could not work out the merge with %s.", theirs))
		return "", nil
	}
	return merged[0], merged[1:]
}
