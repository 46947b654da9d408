// Package reach says which edits change what a command runs. It follows the command through package
// scripts, the targets of Make, Task and just, and shell scripts, to the config of the tools at the end.
//
// It only reads. What a script works out as it runs, such as a name in a variable, is not followed.
package reach

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Tree is a repository's files at one moment. Paths have slashes, and start at its top.
type Tree interface {
	// Has reports whether there is a file or a folder at a path.
	Has(path string) bool
	// Read gives a file's text, which is empty if there is no such file.
	Read(path string) string
}

// Change is two moments of a repository, with every path at which they differ.
type Change struct {
	Before, After Tree
	Paths         []string
}

// Edit is a changed part of a file that a command depends on.
type Edit struct {
	Path string
	// Part reads like "the script “test”".
	Part string
}

// maxSteps bounds how many scripts and targets one command is followed through.
const maxSteps = 500

// Edits follows a shell line that runs in dir, both before and after a change.
func (c Change) Edits(dir, line string) []Edit {
	found := map[Edit]extract{}
	for _, tree := range []Tree{c.Before, c.After} {
		w := &walk{Change: c, tree: tree, parts: found, visited: map[string]bool{}}
		w.shell(path.Clean(dir), line)
	}
	var edits []Edit
	for edit, part := range found {
		if slices.Contains(c.Paths, edit.Path) && part(c.Before.Read(edit.Path)) != part(c.After.Read(edit.Path)) {
			edits = append(edits, edit)
		}
	}
	slices.SortFunc(edits, func(a, b Edit) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Part, b.Part)) })
	return edits
}

// extract gives the part of a file's text that matters, in a form that layout and comments do not change.
type extract func(text string) string

// walk follows one command through one tree.
type walk struct {
	Change
	tree    Tree
	parts   map[Edit]extract
	visited map[string]bool
}

// depend records a part of a file, and reports whether this walk should go on into it.
func (w *walk) depend(file, part string, of extract) bool {
	w.parts[Edit{file, part}] = of
	key := file + "\n" + part
	isNew := !w.visited[key] && len(w.visited) < maxSteps
	if isNew {
		w.visited[key] = true
	}
	return isNew
}

// first gives the first of some files that dir has, or "".
func (w *walk) first(dir string, names ...string) string {
	for _, name := range names {
		if file := path.Join(dir, name); w.tree.Has(file) {
			return file
		}
	}
	return ""
}

// whole is the extract for all of a file but its blank lines and those that are only a comment.
func whole(text string) string {
	var kept []string
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		isComment := content == "#" || strings.HasPrefix(content, "# ") || strings.HasPrefix(content, "// ")
		if content != "" && !isComment {
			kept = append(kept, strings.TrimRight(line, " \t\r\n"))
		}
	}
	return strings.Join(kept, "\n")
}

func named(kind, name string) string { return "the " + kind + " “" + name + "”" }

func isWithin(file, dir string) bool { return dir == "." || strings.HasPrefix(file+"/", dir+"/") }
