package gitguard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/internal/sandbox/layout"
)

// checkout inspects a folder that may have a .git, and the repositories that its index links to.
func (w *inspection) checkout(dir string) {
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Lstat(dotGit)
	if err != nil || w.checkouts[dir] || layout.Real(dir) != dir {
		return
	}
	gitDir := gitDirOf(dir)
	if !info.IsDir() && !w.control(dotGit, func() bool { return w.home(gitDir) != "" }) {
		return
	}
	w.checkouts[dir] = true
	if w.home(gitDir) == "" {
		return
	}
	w.gitDir(gitDir)
	for _, link := range w.linksIn(dir, gitDir) {
		if w.home(link) != "" {
			w.checkout(link)
		}
	}
}

// gitDir inspects a repository's folder, or a linked worktree's record within one.
func (w *inspection) gitDir(dir string) {
	if w.visited[dir] || w.home(dir) == "" {
		return
	}
	w.visited[dir] = true
	w.config(filepath.Join(dir, "config.worktree"))
	// Git takes its settings and hooks from wherever this file points. It writes one only in a worktree's record.
	if pointer := filepath.Join(dir, "commondir"); exists(pointer) {
		if common := commonOf(dir); w.home(common) != "" {
			w.worktree(dir)
			w.gitDir(common)
			return
		}
		w.disarm(pointer)
	}
	w.config(filepath.Join(dir, "config"))
	hooks := filepath.Join(dir, "hooks")
	w.control(hooks, func() bool { return holdsOnlySamples(hooks) })
	w.modules(filepath.Join(dir, "modules"))
	for _, record := range foldersIn(filepath.Join(dir, "worktrees")) {
		w.gitDir(record)
	}
}

func (w *inspection) worktree(record string) {
	dotGit := follow(record, "gitdir", "")
	switch {
	case w.home(dotGit) != "" || filepath.Dir(dotGit) == topOf(w.Tree):
		for _, pointer := range []string{dotGit, filepath.Join(record, "gitdir"), filepath.Join(record, "commondir")} {
			w.control(pointer, always)
		}
		w.modules(filepath.Join(record, "modules"))
	case dotGit == "" || w.CanWrite(dotGit):
		// A run's own worktree, in the temporary folder. It must be able to remove that again.
	default:
		w.control(record, always)
	}
}

// modules finds the submodules' repositories, whose names may hold slashes.
func (w *inspection) modules(dir string) {
	for _, folder := range foldersIn(dir) {
		if exists(filepath.Join(folder, "HEAD")) {
			w.gitDir(folder)
		} else {
			w.modules(folder)
		}
	}
}

// index is what an index file linked to when it was last read.
type index struct {
	file  os.FileInfo
	sum   string
	links []string
}

// linksIn lists the folders that git enters on a plain "git status". It runs git only after the index has changed.
func (w *inspection) linksIn(checkout, gitDir string) []string {
	path := filepath.Join(gitDir, "index")
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return nil
	}
	now, last := index{file: file, sum: checksumOf(path, file.Size())}, w.indexes[checkout]
	if last.file != nil && os.SameFile(last.file, file) && last.file.ModTime().Equal(file.ModTime()) && last.sum == now.sum {
		return last.links
	}
	entries, err := w.ListFiles(checkout, "--stage")
	if err != nil {
		return last.links
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry, "160000 ") {
			_, name, _ := strings.Cut(entry, "\t")
			now.links = append(now.links, filepath.Join(checkout, name))
		}
	}
	if w.indexes == nil {
		w.indexes = map[string]index{}
	}
	w.indexes[checkout] = now
	return now.links
}

// checksumOf reads the end of an index, where git keeps a hash of the rest.
func checksumOf(path string, size int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := make([]byte, 20)
	_, _ = file.ReadAt(sum, max(size-int64(len(sum)), 0))
	return string(sum)
}

func holdsOnlySamples(hooks string) bool {
	if !slices.Contains(foldersIn(filepath.Dir(hooks)), hooks) {
		return false
	}
	entries, err := os.ReadDir(hooks)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !strings.HasSuffix(entry.Name(), ".sample") })
}

// foldersIn follows no links.
func foldersIn(dir string) (folders []string) {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}
