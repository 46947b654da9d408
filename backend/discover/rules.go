package discover

import (
	"slices"

	"runboard/backend/api"
)

var toolchainRules = map[string][]string{
	"go":    {"go test", "go vet", "go build", "go list", "go doc", "go version", "gofmt -l"},
	"cargo": {"cargo test", "cargo check", "cargo clippy", "cargo build"},
}

// Rules gives starter rules for the tests, checks and builds of the toolchains found.
func Rules(root string) []api.Rule {
	var rules []api.Rule
	allow := func(exact bool, patterns ...string) {
		for _, pattern := range patterns {
			if rule := (api.Rule{Pattern: pattern, Decision: api.DecisionAllow, Exact: exact}); !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	tasks := scan(root).usable()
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
	return rules
}
