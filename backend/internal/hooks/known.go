package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/gitdir"
	"runboard/backend/textfile"
)

// knownFile lists the open projects, so that a hook needs neither the app nor its database. It has one
// root on a line, each with a final slash, because the shell that stands in for a broken hook reads it with grep.
func knownFile(data string) string { return filepath.Join(data, "open-projects") }

func knownLine(root string) string { return strings.TrimSuffix(filepath.ToSlash(root), "/") + "/\n" }

// WriteKnown tells the hooks which projects are open. Cards' worktrees are in the data folder, which is listed for them.
func WriteKnown(data string, roots []string) error {
	if resolved, err := filepath.EvalSymlinks(data); err == nil {
		data = resolved
	}
	var text strings.Builder
	for _, root := range slices.Concat(roots, []string{filepath.Join(data, "worktrees")}) {
		text.WriteString(knownLine(root))
	}
	if before, _ := os.ReadFile(knownFile(data)); string(before) == text.String() {
		return nil
	}
	return textfile.WriteAtomic(knownFile(data), []byte(text.String()), 0o600)
}

// knownProject finds the open project that dir is in, or of which it is in a worktree.
// root is empty if there is none. tree is the checkout that holds dir.
func knownProject(data, dir string) (root, tree string, err error) {
	listed, err := os.ReadFile(knownFile(data))
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", nil
	} else if err != nil {
		return "", "", err
	}
	isKnown := func(folder string) bool { return strings.Contains("\n"+string(listed), "\n"+knownLine(folder)) }
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	// A repository inside an open project, such as a submodule, is no way out of it.
	for tree = dir; ; tree = filepath.Dir(tree) {
		if isKnown(tree) {
			return tree, tree, nil
		}
		if dotGit, err := os.Lstat(filepath.Join(tree, ".git")); err == nil && !dotGit.IsDir() {
			for line := range strings.Lines(string(listed)) {
				if root := filepath.Clean(strings.TrimSuffix(line, "\n")); gitdir.IsWorktreeOf(tree, root) {
					return root, tree, nil
				}
			}
		}
		if tree == filepath.Dir(tree) {
			return "", "", nil
		}
	}
}
