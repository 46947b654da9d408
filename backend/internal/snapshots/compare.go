package snapshots

import (
	"path"
	"path/filepath"
	"slices"
)

// comparison turns the difference between two snapshots into steps.
type comparison struct {
	*reader
	base  string
	steps []step
}

func (s *Store) compare(before, after snapshot) ([]step, error) {
	c := &comparison{reader: &reader{store: s}, base: before.Root}
	pairs(c.root(before), c.root(after), c.entry)
	if before.Outer != after.Outer {
		c.base = filepath.Dir(before.GitDir)
		c.gitFolder(filepath.Base(before.GitDir), before.Checkout, before.Outer, after.Outer)
	}
	return c.steps, c.err
}

// root lists the top of a tree, with its .git folder in its place.
func (c *comparison) root(of snapshot) listing {
	entries := c.list(of.Files)
	at, found := entries.search(".git")
	if of.DotGit.Kind == absent || found {
		return entries
	}
	of.DotGit.Name = ".git"
	return slices.Insert(entries, at, of.DotGit)
}

func (c *comparison) add(s step) {
	s.Base = c.base
	if s.Before.Kind == unkept {
		s.Hold = NotKept
	}
	c.steps = append(c.steps, s)
}

// entry compares what lies at one path of the working tree, and all below it.
func (c *comparison) entry(name string, before, after entry) {
	if path.Base(name) == ".git" && (c.isRepository(before) || c.isRepository(after)) {
		c.gitFolder(name, "", before, after)
		return
	}
	if before.Kind != folder && after.Kind != folder {
		c.add(step{Path: name, Before: before, After: after})
		return
	}
	own := len(c.steps)
	if !before.sameAs(after) {
		c.add(step{Path: name, Before: before, After: after})
	}
	if leftOut(before) != leftOut(after) && (leftOut(after) != unreadable || before.Kind != folder) {
		c.add(step{Path: name, Before: before, After: after, Hold: NotKept})
	}
	// If the folder was not fully listed before, an entry that is new to the listing may not be new.
	pairs(c.list(before), c.list(after), func(child string, was, now entry) {
		if was.Kind != absent || leftOut(before) == "" {
			c.entry(path.Join(name, child), was, now)
		}
	})
	// A folder that came or went with its files needs no mention of its own.
	if (before.Kind == absent || after.Kind == absent) && len(c.steps) > own+1 {
		c.steps[own].Quiet = true
	}
	// Making an empty folder in place of one that was not kept would only mislead.
	if after.Kind == absent && leftOut(before) != "" && len(c.steps) == own+2 {
		c.steps = slices.Delete(c.steps, own, own+1)
	}
}

// leftOut identifies the entries of a folder that are not kept, and is empty if there are none.
func leftOut(e entry) string {
	if e.Kind != folder {
		return ""
	}
	return e.Text
}
