package discover

import (
	"slices"

	"runboard/backend/api"
)

var (
	toolchainRules = map[string][]string{
		"go":    {"go test", "go vet", "go build", "go list", "go doc"},
		"cargo": {"cargo test", "cargo check", "cargo clippy", "cargo build"},
	}
	gitRules = []string{"git status", "git diff", "git log", "git show"}
	// filterRules cover what agents put around a command, such as "| tail -20".
	filterRules = []string{"ls", "pwd", "echo", "cat", "head", "tail", "wc", "grep"}
)

// Rules gives starter rules: the tests, checks and builds of the toolchains
// found, and the common commands that only read.
func Rules(root string) []api.Rule {
	var rules []api.Rule
	allow := func(exact bool, patterns ...string) {
		for _, pattern := range patterns {
			if rule := (api.Rule{Pattern: pattern, Decision: api.DecisionAllow, Exact: exact}); !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	s := scan(root)
	tasks := s.usable()
	// A rule covers its script's name in every package, so one doubtful package rules the name out.
	doubtful := map[string]bool{}
	for _, t := range tasks {
		if riskyScript.MatchString(t.script) {
			doubtful[quote(t.argv...)] = true
		}
	}
	for _, t := range tasks {
		if patterns, ok := toolchainRules[t.tool]; ok {
			allow(false, patterns...)
		} else if pattern := quote(t.argv...); t.recommended() && !t.service() && !doubtful[pattern] {
			allow(t.exact, pattern)
		}
	}
	if s.has(".", ".git") {
		allow(false, gitRules...)
	}
	allow(false, filterRules...)
	return rules
}
