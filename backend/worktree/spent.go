package worktree

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// madeByTools matches the ignored folders and files that installing, building or testing makes again.
var madeByTools = lazyregexp.New(`^(node_modules|\.venv|venv|vendor|target|dist|build|coverage|\.coverage|__pycache__|\.DS_Store|` +
	`\.(pytest|mypy|ruff)_cache|\.(next|nuxt|svelte-kit|turbo|gradle|tox|eslintcache)|.+\.(pyc|egg-info|tsbuildinfo))$`)

// Spent reports a worktree whose removal would lose nothing. Its base has all of its work, and each of
// its ignored files is a tool's, is the same as the owner's, or was written while its set-up ran.
func (r Repository) Spent(ctx context.Context, tree api.Worktree, setup api.Run) (bool, error) {
	g := r.git(ctx).in(tree.Dir)
	g.Fail(r.Check(tree))
	if g.branch() != tree.Branch || g.unfinished() || len(g.status("--untracked-files=normal")) > 0 {
		return false, g.Err()
	}
	// After a squash the base has the work without its commits, and merging them again would change nothing.
	if base := g.baseOf(tree); !g.Contains(base, "HEAD") {
		merged, conflicts := g.mergedFiles(base, "HEAD")
		if len(conflicts) > 0 || merged != g.Run("rev-parse", base+"^{tree}") {
			return false, g.Err()
		}
	}
	owners, spent := r.ownersCheckouts(g, tree.Base), true
	for _, ignored := range g.ignoredWithin() {
		_ = filepath.WalkDir(ignored, func(path string, entry fs.DirEntry, err error) error {
			name, _ := filepath.Rel(tree.Dir, path)
			switch {
			case err != nil:
			case entry.IsDir() && madeByTools.MatchString(entry.Name()):
				return filepath.SkipDir
			case entry.IsDir() || madeByTools.MatchString(entry.Name()) || writtenDuring(entry, setup):
				return nil
			case slices.ContainsFunc(owners, func(checkout string) bool { return isCopy(checkout, tree.Dir, name) }):
				return nil
			}
			spent = false
			return filepath.SkipAll
		})
	}
	return spent && g.Err() == nil, g.Err()
}

// ignoredWithin gives the whole paths of what a clean checkout and its submodules ignore.
func (g git) ignoredWithin() (paths []string) {
	dirs := []string{g.Git.Dir}
	if exists(filepath.Join(g.Git.Dir, ".gitmodules")) {
		dirs = append(dirs, g.List("submodule", "--quiet", "foreach", "--recursive", `printf '%s\0' "$toplevel/$sm_path"`)...)
	}
	for _, dir := range dirs {
		for _, name := range g.in(dir).status("--ignored", "--untracked-files=normal") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// fileClockLag is how far a file's time may trail the clock, which the system reads only now and then for files.
const fileClockLag = 20 * time.Millisecond

func writtenDuring(entry fs.DirEntry, run api.Run) bool {
	info, err := entry.Info()
	if err != nil || run.StartedAt == nil {
		return false
	}
	since := info.ModTime().Sub(*run.StartedAt)
	return since >= -fileClockLag && since.Milliseconds() <= run.DurationMS
}

// isCopy reports a file of dir that is as copyNew would make it from checkout.
func isCopy(checkout, dir, name string) bool {
	original, copied := filepath.Join(checkout, name), filepath.Join(dir, name)
	if target, err := os.Readlink(copied); err == nil {
		return target == linkTarget(checkout, name)
	}
	theirs, theirErr := os.Lstat(original)
	ours, ourErr := os.Lstat(copied)
	if theirErr != nil || ourErr != nil || !theirs.Mode().IsRegular() || !ours.Mode().IsRegular() || theirs.Size() != ours.Size() || ours.Size() > maxOutput {
		return false
	}
	theirData, theirErr := os.ReadFile(original)
	ourData, ourErr := os.ReadFile(copied)
	return theirErr == nil && ourErr == nil && bytes.Equal(theirData, ourData)
}

// Ignores reports whether each of the names is of a file or folder that is in the worktree, and that git ignores.
func (r Repository) Ignores(ctx context.Context, tree api.Worktree, names []string) bool {
	ignored := r.git(ctx).in(tree.Dir).ignoredWithin()
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(ignored, filepath.Join(tree.Dir, name)) })
}
