package fingerprint

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignores are the .gitignore rules in force in a folder. They choose what to
// watch, and what to list where git cannot. Nil ignores nothing.
type ignores struct {
	parent *ignores
	dir    string
	rules  []ignoreRule
}

type ignoreRule struct {
	glob             string
	negated, dirOnly bool
}

// withoutGit leaves out what tools generate in a folder that has no .gitignore to say so.
var withoutGit = &ignores{rules: parseIgnores(
	"node_modules/\n.venv/\n__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n.hg/\n.svn/\n.jj/\n.DS_Store")}

var literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

func parseIgnores(text string) []ignoreRule {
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

// with adds the rules of a file, which apply below dir.
func (i *ignores) with(dir, file string) *ignores {
	rules := parseIgnores(readSmall(file))
	if len(rules) == 0 {
		return i
	}
	return &ignores{parent: i, dir: dir, rules: rules}
}

func (i *ignores) match(name string, isDir bool) bool {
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
