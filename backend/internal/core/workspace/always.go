package workspace

import (
	"fmt"
	"slices"
	"strings"

	"runboard/backend/allowlist"
	"runboard/backend/api"
	"runboard/backend/policy"
)

// SaveAnswer saves the rules of an "Always" for a line, and says in words where they went. A rule
// stays private if the owner asked for that, if it was offered as a private width, or if it looks
// like it holds a credential. The others go into the project's allowlist.
func (p *Project) SaveAnswer(by, line string, scope policy.Scope, answer api.AnswerInput) (string, error) {
	rules, err := tidyRules(answer.Rules)
	if err != nil {
		return "", err
	}
	offered := p.Policy().Set.Decide(line, scope).Widths
	var shared, private []api.Rule
	for _, rule := range rules {
		oneOff := slices.ContainsFunc(offered, func(width api.RuleWidth) bool {
			return width.Private && width.Rule.Pattern == rule.Pattern && width.Rule.Exact == rule.Exact
		})
		if answer.Private || oneOff || policy.LooksSecret(rule.Pattern) {
			private = append(private, rule)
		} else {
			shared = append(shared, rule)
		}
	}
	err = p.edit(by, func(s *save) error {
		s.editAllowlist(nil, shared)
		s.addPrivate(api.ScopePrivate, private)
		return nil
	})
	return strings.TrimSpace(sayWhere(shared, "to "+allowlist.File) + sayWhere(private, "only for you")), err
}

func sayWhere(rules []api.Rule, place string) string {
	var patterns []string
	for _, rule := range rules {
		patterns = append(patterns, "“"+rule.Pattern+"”")
	}
	switch len(patterns) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Saved rule %s %s. ", patterns[0], place)
	}
	return fmt.Sprintf("Saved rules %s %s. ", strings.Join(patterns, ", "), place)
}
