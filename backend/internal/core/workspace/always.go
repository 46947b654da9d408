package workspace

import (
	"fmt"
	"slices"
	"strings"

	"runboard/backend/allowlist"
	"runboard/backend/api"
	"runboard/backend/policy"
)

// Always is what an answer of "Always" is about.
type Always struct {
	Line string
	// Outside is set if the question was whether commands of the line may leave the sandbox.
	Outside bool
	// Offered are the rules among which the owner could choose.
	Offered []api.RuleWidth
	// Card is the id of the card that the answer ends with, if it ends.
	Card string
}

// SaveAnswer saves the rules of an "Always", and says in words where they went. Unless they are for one
// card or for all projects, a rule stays private if the owner asked for that, if it was offered as a
// private width, or if it looks like it holds a credential. The others go into the project's allowlist.
func (p *Project) SaveAnswer(by string, always Always, answer api.AnswerInput) (string, error) {
	rules, err := tidyRules(answer.Rules)
	if err != nil {
		return "", err
	}
	scope, place := api.ScopePrivate, "only for you"
	if always.Card != "" {
		scope, place = api.ScopeCard, "until card "+always.Card+" is done"
	} else if answer.Everywhere {
		scope, place = api.ScopeGlobal, "for all your projects"
	}
	var shared, private []api.Rule
	for _, rule := range rules {
		rule.Outside = rule.Outside || always.Outside
		oneOff := slices.ContainsFunc(always.Offered, func(width api.RuleWidth) bool {
			return width.Private && width.Rule.Pattern == rule.Pattern && width.Rule.Exact == rule.Exact
		})
		if scope != api.ScopePrivate || answer.Private || oneOff || policy.LooksSecret(rule.Pattern) {
			private = append(private, rule)
		} else {
			shared = append(shared, rule)
		}
	}
	err = p.edit(by, func(s *save) error {
		s.editAllowlist(nil, shared)
		return s.addPrivate(scope, always.Card, private)
	})
	return strings.TrimSpace(sayWhere(shared, "to "+allowlist.File) + sayWhere(private, place)), err
}

// Remember allows one very line in this project, in the database alone, and says so in words.
func (p *Project) Remember(by string, always Always) (string, error) {
	rule := api.Rule{Pattern: trimLine(always.Line), Decision: api.DecisionAllow, Exact: true, Outside: always.Outside}
	said := "Remembered this very line, only for you."
	if always.Card != "" {
		said = "Remembered this very line, until card " + always.Card + " is done."
	}
	return said, p.edit(by, func(s *save) error { return s.addPrivate(api.ScopeLine, always.Card, []api.Rule{rule}) })
}

// RememberLine is Remember for a line that stays in the sandbox and outlasts every card.
func (p *Project) RememberLine(by, line string) error {
	_, err := p.Remember(by, Always{Line: line})
	return err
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
