// Package gitdir finds the project that holds a folder, and the main checkout
// of a linked worktree. It only reads files and never runs git, so it is cheap
// enough for every call and no repository's settings can make it run anything.
package gitdir

import (
	"os"
	"path/filepath"
	"strings"

	"runboard/backend/textfile"
)

const maxPointerSize = 8 << 10

// FindRoot gives the real path of the nearest folder, from dir upward, that has
// .agent/ or .git. The home folder's .agent/ counts only for the home folder itself,
// and a bare repository in .bare only for the folder that holds it.
func FindRoot(dir string) (root string, ok bool) {
	start, ok := realPath(dir)
	if !ok {
		return "", false
	}
	for root = start; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			return root, true
		}
		if root == start && isBare(filepath.Join(root, ".bare")) {
			return root, true
		}
		if textfile.IsFolder(filepath.Join(root, ".agent")) && (root == start || !isHome(root)) {
			return root, true
		}
		if filepath.Dir(root) == root {
			return "", false
		}
	}
}

// MainCheckout gives the real path of the checkout of which root is a linked
// worktree. A bare repository has no such checkout, so one of its worktrees stands
// for it: that one is given for the others, and for the folder that holds .bare.
func MainCheckout(root string) (main string, ok bool) {
	if repository, bare := BareRepository(root); bare {
		main = leadingWorktree(repository)
		if main == "" || same(main, root) {
			return "", false
		}
		return main, true
	}
	common, linked := repositoryOf(root)
	main = filepath.Dir(common)
	if !linked || !same(filepath.Join(main, ".git"), common) {
		return "", false
	}
	return main, true
}

// repositoryOf gives the repository of which root is a linked worktree.
// The repository must name root too: anyone can write a .git file.
func repositoryOf(root string) (common string, ok bool) {
	root, ok = realPath(root)
	if !ok {
		return "", false
	}
	private, ok := pointer(root, ".git", "gitdir: ")
	if !ok || filepath.Base(filepath.Dir(private)) != "worktrees" {
		return "", false
	}
	// The folders are compared, because a .git that links to a real worktree's would pass as that file.
	back, ok := pointer(private, "gitdir", "")
	if !ok || filepath.Base(back) != ".git" || !same(filepath.Dir(back), root) {
		return "", false
	}
	// The record must lie inside the repository that it claims, whatever its commondir file says.
	common = filepath.Dir(filepath.Dir(private))
	if claimed, ok := pointer(private, "commondir", ""); !ok || !same(claimed, common) {
		return "", false
	}
	return common, true
}

// pointer reads one of git's files that hold a path, absolute or from dir.
func pointer(dir, name, prefix string) (string, bool) {
	file, err := textfile.Read(filepath.Join(dir, name), maxPointerSize)
	if err != nil {
		return "", false
	}
	path, ok := strings.CutPrefix(strings.TrimRight(file.Text, "\r\n"), prefix)
	if !ok || path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return realPath(path)
}

func realPath(path string) (string, bool) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return path, err == nil
}

func isHome(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && same(dir, home)
}

func same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
