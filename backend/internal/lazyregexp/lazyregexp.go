// Package lazyregexp has regular expressions that are compiled when they are first used.
//
// An agent's hook and `runboard exec` start the program for every line, and need none of its
// expressions. Use this for each one that a package keeps in a variable.
package lazyregexp

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

// Regexp has the methods of regexp.Regexp that the app uses.
type Regexp struct{ compiled func() *regexp.Regexp }

// New is regexp.MustCompile, put off. In a test it compiles at once, so that a faulty expression cannot go unnoticed.
func New(expression string) *Regexp {
	r := &Regexp{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
	if strings.HasSuffix(os.Args[0], ".test") {
		r.compiled()
	}
	return r
}

// Match is as for regexp.Regexp.
func (r *Regexp) Match(text []byte) bool { return r.compiled().Match(text) }

// MatchString is as for regexp.Regexp.
func (r *Regexp) MatchString(text string) bool { return r.compiled().MatchString(text) }

// Find is as for regexp.Regexp.
func (r *Regexp) Find(text []byte) []byte { return r.compiled().Find(text) }

// FindIndex is as for regexp.Regexp.
func (r *Regexp) FindIndex(text []byte) []int { return r.compiled().FindIndex(text) }

// FindSubmatch is as for regexp.Regexp.
func (r *Regexp) FindSubmatch(text []byte) [][]byte { return r.compiled().FindSubmatch(text) }

// FindString is as for regexp.Regexp.
func (r *Regexp) FindString(text string) string { return r.compiled().FindString(text) }

// FindStringIndex is as for regexp.Regexp.
func (r *Regexp) FindStringIndex(text string) []int { return r.compiled().FindStringIndex(text) }

// FindStringSubmatch is as for regexp.Regexp.
func (r *Regexp) FindStringSubmatch(text string) []string {
	return r.compiled().FindStringSubmatch(text)
}

// FindStringSubmatchIndex is as for regexp.Regexp.
func (r *Regexp) FindStringSubmatchIndex(text string) []int {
	return r.compiled().FindStringSubmatchIndex(text)
}

// FindAllString is as for regexp.Regexp.
func (r *Regexp) FindAllString(text string, most int) []string {
	return r.compiled().FindAllString(text, most)
}

// FindAllStringIndex is as for regexp.Regexp.
func (r *Regexp) FindAllStringIndex(text string, most int) [][]int {
	return r.compiled().FindAllStringIndex(text, most)
}

// FindAllStringSubmatch is as for regexp.Regexp.
func (r *Regexp) FindAllStringSubmatch(text string, most int) [][]string {
	return r.compiled().FindAllStringSubmatch(text, most)
}

// FindAllStringSubmatchIndex is as for regexp.Regexp.
func (r *Regexp) FindAllStringSubmatchIndex(text string, most int) [][]int {
	return r.compiled().FindAllStringSubmatchIndex(text, most)
}

// ReplaceAllString is as for regexp.Regexp.
func (r *Regexp) ReplaceAllString(text, with string) string {
	return r.compiled().ReplaceAllString(text, with)
}

// ReplaceAllLiteralString is as for regexp.Regexp.
func (r *Regexp) ReplaceAllLiteralString(text, with string) string {
	return r.compiled().ReplaceAllLiteralString(text, with)
}

// ReplaceAllStringFunc is as for regexp.Regexp.
func (r *Regexp) ReplaceAllStringFunc(text string, with func(string) string) string {
	return r.compiled().ReplaceAllStringFunc(text, with)
}

// Split is as for regexp.Regexp.
func (r *Regexp) Split(text string, most int) []string { return r.compiled().Split(text, most) }

// ReplaceAll is as for regexp.Regexp.
func (r *Regexp) ReplaceAll(text, with []byte) []byte { return r.compiled().ReplaceAll(text, with) }
