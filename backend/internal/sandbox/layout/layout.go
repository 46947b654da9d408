// Package layout says what a confined run sees at each path, in terms that both
// Linux and macOS can enforce.
//
// Whatever no rule names is read-only. Hiding goes by a list of the places where
// tools are known to keep credentials, so a secret in an unusual place, or in
// another project's folder, can still be read.
package layout

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Kind is how a path appears. Of two rules for one path, the later kind wins.
type Kind uint8

// The kinds of rule.
const (
	// Pinned is a writable folder that cannot be renamed, because something below it is protected.
	Pinned Kind = iota + 1
	// Shown is a real file or folder, read-only, that may lie below a hidden one.
	Shown
	// Cache starts with the owner's content, and keeps what runs write to itself.
	Cache
	// Writable is the owner's real folder.
	Writable
	// Private is an empty, writable folder that only this tree's runs see.
	Private
	// ReadOnly protects something inside a writable folder.
	ReadOnly
	// Redacted is a read-only file that holds Content in place of its own.
	Redacted
	// Hidden is an empty, read-only file or folder.
	Hidden
)

// Rule holds for a path and, unless a deeper rule says otherwise, for all below it.
type Rule struct {
	Kind Kind
	// Path is absolute, and only its last part may be a link.
	Path    string
	Content string
	// Variable tells a tool where its Cache is.
	Variable string
}

// Layout is a set of rules in which a folder comes before what it holds.
type Layout []Rule

// New orders rules, and keeps one for each path.
func New(rules ...[]Rule) Layout {
	all := slices.Concat(rules...)
	slices.SortStableFunc(all, func(a, b Rule) int { return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(b.Kind, a.Kind)) })
	return slices.CompactFunc(all, func(a, b Rule) bool { return a.Path == b.Path })
}

// At gives the rule that holds for a real path. Its Kind is 0 where none does.
func (l Layout) At(path string) Rule {
	for _, rule := range slices.Backward(l) {
		if Within(rule.Path, path) {
			return rule
		}
	}
	return Rule{}
}

// CanWrite reports whether a run's write to a real path reaches the owner's file.
func (l Layout) CanWrite(path string) bool {
	kind := l.At(path).Kind
	return kind == Writable || kind == Pinned
}

// WithPins pins the writable folders above each rule. Otherwise a run could
// rename such a folder, and build one of its own where the protected file was.
func (l Layout) WithPins() Layout {
	var pins []Rule
	for _, rule := range l {
		for dir := filepath.Dir(rule.Path); dir != filepath.Dir(dir) && l.CanWrite(dir); dir = filepath.Dir(dir) {
			pins = append(pins, Rule{Kind: Pinned, Path: dir})
		}
	}
	return New(l, pins)
}

// Within reports whether path is folder, or lies below it. Both must be clean.
func Within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && folder != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// Real resolves the links in an absolute path. It gives "" for one that is relative or does not exist.
func Real(path string) string {
	// Most paths that are asked about do not exist, and one system call shows that.
	if _, err := os.Lstat(path); err != nil || !filepath.IsAbs(path) {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}

// Existing makes a rule for each of the paths that exists.
func Existing(kind Kind, paths ...string) (rules []Rule) {
	for _, path := range paths {
		if resolved := Real(path); resolved != "" {
			rules = append(rules, Rule{Kind: kind, Path: resolved})
		}
	}
	return rules
}
