package gitland

import (
	"context"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"strings"

	"runboard/backend/api"
)

// Each worktree has its own copy of a submodule's repository, which is deleted with it.
// So commits travel between those copies here, on the disk and never over the network.

// treeEntries lists all that a git tree holds.
func (g git) treeEntries(tree string) (files []change) {
	for _, line := range g.List("ls-tree", "-r", "-z", tree) {
		info, name, _ := strings.Cut(line, "\t")
		mode, rest, _ := strings.Cut(info, " ")
		_, id, _ := strings.Cut(rest, " ")
		files = append(files, change{path: name, after: entry{mode, id}})
	}
	return files
}

// submodule gives a git for the one at a path, and whether it is checked out.
func (g git) submodule(name string) (git, bool) {
	dir := filepath.Join(g.Git.Dir, name)
	info, err := os.Lstat(dir)
	return g.in(dir), err == nil && info.IsDir() && exists(dir, ".git")
}

func (g git) editedSubmodules(tree string) (edited []string) {
	for _, file := range g.treeEntries(tree) {
		if !file.after.isSubmodule() {
			continue
		}
		if inner, present := g.submodule(file.path); present && inner.isEdited() {
			edited = append(edited, file.path)
		}
	}
	return edited
}

// obtain makes sure that a submodule has a commit, from the first of the other copies that has it.
// A ref keeps the commit from being collected as garbage.
func (g git) obtain(commit string, copies ...string) bool {
	if g.commitOf(commit) != "" {
		return true
	}
	for _, dir := range copies {
		if exists(dir, ".git") && g.in(dir).commitOf(commit) != "" {
			g.Run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--update-shallow", dir, commit+":refs/runboard/"+commit)
			return true
		}
	}
	return false
}

// KeepSubmoduleCommits copies the commits that a landing points submodules at into the project's own copies of those.
func (r Repository) KeepSubmoduleCommits(ctx context.Context, plan Plan) error {
	g := r.git(ctx, plan.Card.Dir)
	g.keepSubmoduleCommits(g.changes(plan.Base, plan.Result), r.Root)
	return g.Err()
}

func (g git) keepSubmoduleCommits(changes []change, project string) {
	for _, change := range changes {
		if !change.after.isSubmodule() {
			continue
		}
		commit := change.after.id
		own, present := g.submodule(change.path)
		if !present || own.commitOf(commit) == "" {
			continue
		}
		owners, present := g.in(project).submodule(change.path)
		if present {
			owners.obtain(commit, own.Git.Dir)
		} else if own.Run("for-each-ref", "--count=1", "--contains", commit, "refs/remotes") == "" {
			g.Fail(Refuse(api.FaultOther, []string{change.path}, "This submodule is at a commit that exists only in the card's worktree, and the project has no checkout of it. Push that commit first."))
		}
		nested := own.treeEntries(commit)
		if change.before.isSubmodule() && own.commitOf(change.before.id) != "" {
			nested = own.changes(change.before.id, commit)
		}
		own.keepSubmoduleCommits(nested, owners.Git.Dir)
	}
}

// followSubmodules takes each submodule that was at its old commit to its new one.
// One that cannot follow is left as it is, as after a git pull.
func (g git) followSubmodules(changes []change, source string) {
	for _, change := range changes {
		if !change.after.isSubmodule() {
			continue
		}
		inner, present := g.apart().submodule(change.path)
		if !present {
			// Git would take a submodule with no folder for a deleted one.
			inner.Fail(os.MkdirAll(inner.Git.Dir, 0o777))
		} else if head := inner.commitOf("HEAD"); head == change.before.id || head == change.after.id {
			other := filepath.Join(source, change.path)
			if change.before.isSubmodule() && inner.obtain(change.after.id, other) {
				inner.advance(move{Ref: "HEAD", From: change.before.id, To: change.after.id}, other)
			}
		}
		if inner.Failed() {
			slog.Warn("update a submodule", "folder", inner.Git.Dir, "error", inner.Err())
		}
	}
}

// resetSubmodules puts each submodule that the stage has checked out at its commit, which one of the other checkouts may have to supply.
func (g git) resetSubmodules(files []change, others []string) {
	for _, file := range files {
		if !file.after.isSubmodule() {
			continue
		}
		inner, present := g.submodule(file.path)
		if !present {
			continue
		}
		var copies []string
		for _, other := range others {
			copies = append(copies, filepath.Join(other, file.path))
		}
		if !inner.obtain(file.after.id, copies...) {
			g.Fail(Refuse(api.FaultOther, []string{file.path}, "No checkout of this submodule has the commit that the merged tree needs. Run `git submodule update` in the project."))
		}
		inner.reset(file.after.id, file.after.id)
		inner.resetSubmodules(inner.treeEntries(file.after.id), copies)
	}
}

// SubmodulesWithOnlyCopy names a worktree's submodules that hold commits which neither their remote nor the project has.
func (r Repository) SubmodulesWithOnlyCopy(ctx context.Context, tree api.Worktree) ([]string, error) {
	g := r.git(ctx, tree.Dir)
	return g.onlyCopies(r.Root), g.Err()
}

func (g git) onlyCopies(project string) (names []string) {
	for _, line := range g.List("ls-files", "--stage", "-z") {
		if !strings.HasPrefix(line, submoduleMode) {
			continue
		}
		_, name, _ := strings.Cut(line, "\t")
		own, present := g.submodule(name)
		if !present {
			continue
		}
		owners, shared := g.in(project).submodule(name)
		for _, commit := range strings.Fields(own.Run("rev-list", "--max-count=100", "HEAD", "--branches", "--glob=refs/stash*", "--not", "--remotes", "--")) {
			if !shared || owners.commitOf(commit) == "" {
				names = append(names, name)
				break
			}
		}
		for _, nested := range own.onlyCopies(owners.Git.Dir) {
			names = append(names, path.Join(name, nested))
		}
	}
	return names
}
