// Package ignore matches paths against the rules of .gitignore files, without running git.
package ignore

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rules are the .gitignore rules in force in a folder. Nil ignores nothing.
type Rules struct {
	parent *Rules
	dir    string
	rules  []ignoreRule
}

type ignoreRule struct {
	glob             string
	negated, dirOnly bool
}

// Generated leaves out what tools generate in a folder that has no .gitignore to say so.
var Generated = &Rules{rules: parse(
	"node_modules/\n.venv/\n__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n.hg/\n.svn/\n.jj/\n.DS_Store")}

var literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

func parse(text string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		var rule ignoreRule
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.dirOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*"
		}
		rule.glob = literalBraces.Replace(strings.TrimPrefix(line, "/"))
		if doublestar.ValidatePattern(rule.glob) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// With adds the rules in the text of a file, which apply below dir.
func (i *Rules) With(dir, text string) *Rules {
	rules := parse(text)
	if len(rules) == 0 {
		return i
	}
	return &Rules{parent: i, dir: dir, rules: rules}
}

// Match reports whether the rules name this very path. It does not look at the folders above it.
func (i *Rules) Match(name string, isDir bool) bool {
	for ; i != nil; i = i.parent {
		relative := strings.TrimPrefix(name, i.dir+"/")
		for _, rule := range slices.Backward(i.rules) {
			if (isDir || !rule.dirOnly) && doublestar.MatchUnvalidated(rule.glob, relative) {
				return !rule.negated
			}
		}
	}
	return false
}
