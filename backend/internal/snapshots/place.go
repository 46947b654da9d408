package snapshots

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// place says where a tree and its git data lie. All paths are real.
type place struct {
	Root string
	// GitDir is the repository's git folder if that lies outside Root, as for a linked
	// worktree, a submodule, or a project in a subfolder of its repository.
	GitDir string
	// Checkout is the part of GitDir that belongs to this tree alone, such as worktrees/card. It is empty for the main checkout.
	Checkout string
}

// locate finds a tree's git data. A run can write the .git file, so the folder that it names
// counts only if that folder names this tree in return.
func locate(root string) (place, error) {
	resolved, err := realPath(root)
	if err != nil {
		return place{}, fmt.Errorf("%s cannot be snapshotted: %w", root, err)
	}
	at := place{Root: resolved}
	top, found := checkoutAround(resolved)
	if !found {
		return at, nil
	}
	dotGit := filepath.Join(top, ".git")
	info, err := os.Lstat(dotGit)
	if err != nil || info.IsDir() {
		if top != resolved {
			at.GitDir = dotGit
		}
		return at, nil
	}
	named, err := filepath.EvalSymlinks(gitDirOf(top))
	if err != nil || within(resolved, named) {
		return at, nil
	}
	switch {
	case filepath.Base(filepath.Dir(named)) == "worktrees" && leadsTo(named, readSmall(filepath.Join(named, "gitdir")), dotGit):
		at.GitDir, at.Checkout = filepath.Dir(filepath.Dir(named)), "worktrees/"+filepath.Base(named)
	case leadsTo(named, configuredWorktree(named), top):
		at.GitDir = named
	}
	return at, nil
}

// checkoutAround gives the nearest folder, from dir upward, that has a .git.
func checkoutAround(dir string) (top string, found bool) {
	for top = dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top, true
		}
		if filepath.Dir(top) == top {
			return "", false
		}
	}
}

// gitDirOf gives a checkout's .git, or the folder that its .git file names.
func gitDirOf(top string) string {
	dotGit := filepath.Join(top, ".git")
	named, isPointer := strings.CutPrefix(readSmall(dotGit), "gitdir:")
	if !isPointer {
		return dotGit
	}
	return resolve(top, named)
}

// configuredWorktree gives core.worktree, by which a submodule's git folder names its checkout.
func configuredWorktree(gitDir string) string {
	for line := range strings.Lines(readSmall(filepath.Join(gitDir, "config"))) {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) == "worktree" {
			return strings.Trim(strings.TrimSpace(value), `"`)
		}
	}
	return ""
}

// resolve reads a path as git writes it in its files: absolute, or from dir.
func resolve(dir, written string) string {
	written = filepath.FromSlash(strings.TrimSpace(written))
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(dir, written)
}

func leadsTo(dir, written, want string) bool {
	if written == "" {
		return false
	}
	target := resolve(dir, written)
	if target == want {
		return true
	}
	target, err := filepath.EvalSymlinks(target)
	return err == nil && target == want
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// readSmall gives the start of a regular file, or nothing.
func readSmall(name string) string { return string(readUpTo(name, 1<<20)) }

func readUpTo(name string, limit int64) []byte {
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	// The flag keeps a file that has just become a pipe from blocking.
	opened, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer opened.Close()
	data := make([]byte, min(info.Size(), limit))
	read, _ := io.ReadFull(opened, data)
	return data[:read]
}
