// Package gitguard keeps a confined run from planting something that git would
// later run for the owner or for Runboard: a hook, a setting that names a
// program, or a pointer that leads git to other hooks and settings.
//
// Those that exist are made read-only. One that does not exist cannot be covered
// without leaving a file in the repository, so the guard looks for new ones and
// disarms them by renaming. That covers the repository, its worktrees, its
// submodules, and every nested repository that the index links to.
//
// Between a planting and the next inspection there is a moment in which the
// owner's git could meet it. A nested repository that the index does not link to,
// which git enters only when it is run there, is inspected less often, and not at
// all if it is ignored or already had hooks of the owner's. The list of steps of an
// unfinished rebase is not guarded. Hooks that the owner keeps among the project's
// own files (core.hooksPath) stay writable; see Named.
package gitguard

import (
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/internal/sandbox/signin"
)

// Finding is something that the owner should be told.
type Finding struct {
	Path string
	// RenamedTo is where a planted file was put out of git's way. It is empty if
	// that failed, or if a setting changed that may just as well be the owner's own work.
	RenamedTo string
}

// standing is how far a file is trusted.
type standing uint8

const (
	// unknown files appeared while runs could write.
	unknown standing = iota
	// onTrial files were harmless when they were made read-only, and are checked once more after that.
	onTrial
	trusted
)

// Guard watches one working tree. It is not safe for concurrent use.
type Guard struct {
	// Tree is the working tree, and Data what DataOf says of it.
	Tree, Data string
	// CanWrite reports whether runs can write to a path.
	CanWrite func(path string) bool
	// ListFiles gives the entries of "git ls-files" in a checkout.
	ListFiles func(checkout string, options ...string) ([]string, error)

	known     map[string]record
	indexes   map[string]index
	checkouts map[string]bool
	// owners are the untracked repositories that had hooks or settings of their own before any run.
	owners []string
}

type record struct {
	standing
	rule layout.Rule
	// risky are a config file's settings that might name a program.
	risky []string
}

// Inspect looks the repository over. suspect says that a run may have written
// since the last look; otherwise whatever is new is the owner's. With protect,
// harmless new files join Rules. Without it, a "git init" in progress can finish.
func (g *Guard) Inspect(suspect, protect bool) (findings []Finding) {
	walk := g.newInspection(suspect)
	walk.protect = protect
	walk.checkout(g.Tree)
	walk.checkout(topOf(g.Tree))
	walk.gitDir(g.Data)
	g.known, g.checkouts = walk.now, walk.checkouts
	return walk.findings
}

// NoteUntracked records which untracked nested repositories are the owner's own business. Call it before the first run.
func (g *Guard) NoteUntracked() {
	for _, nested := range g.untracked() {
		walk := g.newInspection(true)
		walk.onlyLook = true
		walk.checkout(nested)
		if len(walk.findings) > 0 {
			g.owners = append(g.owners, nested)
		}
	}
}

// InspectUntracked disarms the other ones, which one "git add" would link to the index.
// They are not made read-only, because a run must be able to delete a clone that it made.
func (g *Guard) InspectUntracked() []Finding {
	walk := g.newInspection(true)
	for _, nested := range g.untracked() {
		if !slices.Contains(g.owners, nested) {
			walk.checkout(nested)
		}
	}
	return walk.findings
}

func (g *Guard) untracked() (repositories []string) {
	top := topOf(g.Tree)
	if top == "" {
		return nil
	}
	names, _ := g.ListFiles(top, "--others", "--exclude-standard")
	for _, name := range names {
		// Git lists a folder, in place of its files, only if it is a repository.
		if path := filepath.Join(top, name); strings.HasSuffix(name, "/") && layout.Within(g.Tree, path) {
			repositories = append(repositories, path)
		}
	}
	return repositories
}

// Rules protects what the last inspection found.
func (g *Guard) Rules() (rules []layout.Rule) {
	for known := range maps.Values(g.known) {
		if known.standing != unknown {
			rules = append(rules, known.rule)
		}
	}
	return rules
}

// Guards reports whether git, started in a real folder, would use a repository that the last inspection covered.
func (g *Guard) Guards(dir string) bool {
	for ; layout.Within(g.Tree, dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "HEAD")) {
			return false // Git may take this folder for a bare repository.
		}
		if exists(filepath.Join(dir, ".git")) {
			return g.checkouts[dir]
		}
		if dir == g.Tree {
			return true
		}
	}
	return false
}

// inspection is one look at the repository.
type inspection struct {
	*Guard
	suspect, protect bool
	// onlyLook reports findings without disarming them.
	onlyLook           bool
	now                map[string]record
	visited, checkouts map[string]bool
	findings           []Finding
}

func (g *Guard) newInspection(suspect bool) *inspection {
	return &inspection{Guard: g, suspect: suspect, now: map[string]record{}, visited: map[string]bool{}, checkouts: map[string]bool{}}
}

// home gives the guarded folder that holds a path, or "". Nothing outside those is ever touched.
func (g *Guard) home(path string) string {
	for _, folder := range []string{g.Data, g.Tree} {
		if layout.Within(folder, path) {
			return folder
		}
	}
	return ""
}

// control handles one file or folder that steers git. It reports whether that is still there.
func (w *inspection) control(path string, harmless func() bool) bool {
	if !exists(path) {
		return false
	}
	if _, done := w.now[path]; done || w.home(path) == "" {
		return true
	}
	entry := record{standing: w.known[path].standing, rule: layout.Rule{Kind: layout.ReadOnly, Path: path}}
	switch {
	case entry.standing == trusted || !w.suspect:
		entry.standing = trusted
	case !harmless():
		w.disarm(path)
		return false
	case entry.standing == onTrial || w.protect:
		entry.standing++
	}
	w.now[path] = entry
	return true
}

func (w *inspection) config(path string) {
	text, readable := read(path)
	risky := riskySettings(text, filepath.Base(path) == "config")
	before := w.known[path]
	if !w.control(path, func() bool { return readable && len(risky) == 0 && layout.Real(path) == path }) || w.home(path) == "" {
		return
	}
	// When the owner replaces the file, runs can write to it until it is covered again.
	isNew := func(setting string) bool { return !slices.Contains(before.risky, setting) }
	if w.suspect && before.standing == trusted && slices.ContainsFunc(risky, isNew) {
		w.findings = append(w.findings, Finding{Path: path})
	}
	entry := w.now[path]
	entry.risky = risky
	// A remote's address may hold a token.
	if strings.Contains(text, "@") || strings.Contains(text, "extraheader") {
		if redacted := signin.Redact(text); redacted != text {
			entry.rule = layout.Rule{Kind: layout.Redacted, Path: path, Content: redacted}
		}
	}
	w.now[path] = entry
	for _, included := range append(includes(path, text), path) {
		w.control(layout.Real(included), always)
	}
}

func (w *inspection) disarm(path string) {
	finding := Finding{Path: path}
	if w.onlyLook {
		w.findings = append(w.findings, finding)
		return
	}
	// A root keeps a link that a run slips into the path from leading the rename elsewhere.
	root, err := os.OpenRoot(w.home(path))
	if err == nil {
		defer root.Close()
		relative, _ := filepath.Rel(root.Name(), path)
		ending := ".blocked-" + strings.ToLower(rand.Text()[:6])
		_ = root.Chmod(filepath.Dir(relative), 0o755) // The run may have locked the folder behind it.
		if root.Rename(relative, relative+ending) == nil {
			finding.RenamedTo = path + ending
		}
	}
	w.findings = append(w.findings, finding)
}

func always() bool { return true }
