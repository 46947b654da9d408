package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"runboard/backend/api"
)

const (
	maxFiles     = 500
	maxFilePatch = 128 << 10
	maxPatches   = 2 << 20
)

// snapshot records the files as they are, untracked ones too, as a git tree. It works on a copy of the index.
func (g git) snapshot() string {
	scratch, err := os.MkdirTemp("", "runboard-index-")
	if err != nil {
		g.Fail(err)
		return ""
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := copyIndex(g.Run("rev-parse", "--path-format=absolute", "--git-path", "index"), index); !errors.Is(err, fs.ErrNotExist) {
		g.Fail(err)
	}
	g.Git.Index = index
	// Without --sparse, git refuses a new file outside the patterns of a sparse checkout.
	g.Run("add", "--all", "--sparse")
	return g.Run("write-tree")
}

// copyIndex keeps the time, by which git knows which entries it must not take on trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// Snapshot identifies a worktree's files as they are now.
func (r Repository) Snapshot(ctx context.Context, tree api.Worktree) (string, error) {
	g := r.git(ctx).in(tree.Dir)
	g.Fail(r.Check(tree))
	return g.snapshot(), g.Err()
}

// Diff compares a worktree's files with the point where it left its base.
func (r Repository) Diff(ctx context.Context, tree api.Worktree) (api.CardDiff, error) {
	g := r.git(ctx).in(tree.Dir)
	g.Fail(r.Check(tree))
	fork, found := g.Ask("merge-base", g.baseOf(tree), "HEAD")
	if !found {
		g.Fail(api.Errorf(api.CodeConflict, "This worktree no longer shares any history with %s.", tree.Base))
	}
	diff := api.CardDiff{Tree: g.snapshot()}
	compare := []string{"diff-tree", "-r", "--no-renames", fork, diff.Tree}
	// Each of these lists the files in the same order.
	counts, statuses := g.List(append(compare, "-z", "--numstat")...), g.List(append(compare, "-z", "--name-status")...)
	patches := splitPatches(g.Run(append(compare, "--patch")...))
	diff.Total = len(counts)
	room := maxPatches
	for i := range min(len(counts), len(statuses)/2, maxFiles) {
		added, rest, _ := strings.Cut(counts[i], "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		file := api.FileChange{Path: path, Status: "modified", Binary: added == "-"}
		file.Added, _ = strconv.Atoi(added)
		file.Removed, _ = strconv.Atoi(removed)
		if status, ok := map[string]string{"A": "added", "D": "deleted"}[statuses[2*i]]; ok {
			file.Status = status
		}
		if i < len(patches) && !file.Binary && len(patches[i]) <= min(maxFilePatch, room) {
			file.Patch, room = patches[i], room-len(patches[i])
		}
		diff.Files = append(diff.Files, file)
	}
	return diff, g.Err()
}

func (g git) baseOf(tree api.Worktree) string {
	commit, exists := g.commitOf(heads + tree.Base)
	if !exists {
		g.Fail(api.Errorf(api.CodeNotFound, "The branch %s, which this worktree started from, is gone. Merge %s by hand.", tree.Base, tree.Branch))
	}
	return commit
}

// splitPatches gives one for each file. A file that became a link, or the reverse, is printed twice under one header.
func splitPatches(output string) (patches []string) {
	const start = "\ndiff --git "
	parts := strings.Split("\n"+output, start)[1:]
	if len(output) >= maxOutput-1 {
		parts = parts[:len(parts)-1]
	}
	previous := ""
	for _, part := range parts {
		header, _, _ := strings.Cut(part, "\n")
		if header == previous {
			patches[len(patches)-1] += start + part
			continue
		}
		patches, previous = append(patches, start[1:]+part), header
	}
	return patches
}
