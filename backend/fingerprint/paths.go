package fingerprint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)
	literalText     = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`)
)

// Base gives the folder that must be scanned to cover the globs of the project at root.
// That is root, unless a glob such as ../lib reaches into the repository around it.
func Base(root string, globs []string) string {
	if slices.ContainsFunc(globs, func(glob string) bool { return leadsOut(path.Clean(glob)) }) {
		if top, found := repositoryOf(root); found {
			return top
		}
	}
	return root
}

func leadsOut(clean string) bool { return clean == ".." || strings.HasPrefix(clean, "../") }

// Narrow keeps the files that the globs match. A glob that matches a folder
// takes all in it, one like *.go matches at any depth, and a leading ! excludes.
// Globs that match nothing keep everything, so that a typo cannot make a pass last for ever.
func (s *Snapshot) Narrow(globs []string) *Snapshot {
	if len(globs) == 0 {
		return s
	}
	key := strings.Join(globs, "\x00")
	if known, ok := s.narrowed.Load(key); ok {
		return known.(*Snapshot)
	}
	// When a glob can be read in several ways, the reading that keeps more files wins.
	var include, exclude []string
	for _, glob := range globs {
		rest, negated := strings.CutPrefix(glob, "!")
		readings := s.readings(rest)
		matching := slices.IndexFunc(readings, s.matchesSome)
		switch {
		case negated && matching >= 0:
			exclude = append(exclude, readings[matching])
		case negated:
		case matching < 0 && !doublestar.ValidatePattern(glob):
			include = append(include, "**")
		default:
			include = append(include, readings...)
		}
	}
	narrow := &Snapshot{}
	for _, f := range s.files {
		if (len(include) == 0 || matchAny(include, f.path)) && !matchAny(exclude, f.path) {
			narrow.files = append(narrow.files, f)
		}
	}
	if len(narrow.files) == 0 {
		narrow.files = s.files
	}
	s.narrowed.Store(key, narrow)
	return narrow
}

// readings gives the patterns that a glob may stand for, the most literal first.
// Brackets are common in folders' names, so app/[id] is also read as that very name.
func (s *Snapshot) readings(glob string) (patterns []string) {
	anyDepth := !strings.Contains(glob, "/") && strings.ContainsAny(glob, "*?")
	for _, reading := range []string{literalText.Replace(glob), literalBrackets.Replace(glob), glob} {
		if anyDepth {
			reading = "**/" + reading
		}
		pattern := path.Join(".", literalText.Replace(s.home), reading)
		if pattern == "." {
			pattern = "**"
		}
		if doublestar.ValidatePattern(pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return slices.Compact(patterns)
}

func (s *Snapshot) matchesSome(pattern string) bool {
	patterns := []string{pattern}
	return slices.ContainsFunc(s.files, func(f file) bool { return matchAny(patterns, f.path) })
}

// matchAny reports whether a pattern matches the file, or a folder that holds it.
func matchAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// Uncovered describes, for a person or an agent, the code that a check with these globs
// may depend on although it is no part of their fingerprint. Each item names one kind.
func (s *Snapshot) Uncovered(globs []string) []string {
	key := strings.Join(globs, "\x00")
	if known, ok := s.uncovered.Load(key); ok {
		return known.([]string)
	}
	gaps := slices.Clone(s.gaps)
	included := slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return strings.HasPrefix(glob, "!") })
	if s.partOfRepository && len(included) == 0 {
		gaps = append(gaps, `The repository outside this project's folder. Give the action paths such as [".", "../lib"] to say what it uses`)
	}
	for _, glob := range included {
		switch {
		case leadsOut(path.Join(s.home, glob)):
			gaps = append(gaps, fmt.Sprintf("The path “%s”, which lies outside the project and its repository", glob))
		case !slices.ContainsFunc(s.readings(glob), s.matchesSome):
			gaps = append(gaps, fmt.Sprintf("The path “%s”, which matches no file, or only ignored files or the board's", glob))
		}
	}
	if links := s.linksOutOf(s.Narrow(globs)); len(links) > 0 {
		gaps = append(gaps, "What these links lead to: "+someOf(links))
	}
	s.uncovered.Store(key, gaps)
	return gaps
}

// linksOutOf names the links in a part of the snapshot that lead to nothing in that part.
func (s *Snapshot) linksOutOf(part *Snapshot) (links []string) {
	for link, target := range s.links {
		next, _ := part.search(target + "/")
		isCoveredFolder := target == "." || next < len(part.files) && strings.HasPrefix(part.files[next].path, target+"/")
		if part.Has(link) && !part.Has(target) && !isCoveredFolder {
			links = append(links, link)
		}
	}
	return links
}

// someOf lists the first few names in order, and counts the rest.
func someOf(names []string) string {
	const shown = 3
	names = slices.Sorted(slices.Values(names))
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
