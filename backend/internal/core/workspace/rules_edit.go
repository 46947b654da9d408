package workspace

import (
	"cmp"
	"slices"

	"runboard/backend/allowlist"
	"runboard/backend/api"
	"runboard/backend/policy"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// SaveRules adds rules, in place of the entry whose id is replace, if any. Rules
// that look like they hold a credential stay private whatever is asked. It
// returns where they went.
func (p *Project) SaveRules(by, replace string, rules []api.Rule, private bool) (api.RuleScope, error) {
	rules, err := tidyRules(rules)
	if err != nil {
		return "", err
	}
	scope := scopeFor(rules, private)
	return scope, p.edit(by, func(s *save) error { return s.replaceRule(replace, rules, scope) })
}

// RememberLine allows one very line, in the database alone.
func (p *Project) RememberLine(by, line string) error {
	rule := api.Rule{Pattern: trimLine(line), Decision: api.DecisionAllow, Exact: true}
	return p.edit(by, func(s *save) error { return s.replaceRule("", []api.Rule{rule}, api.ScopeLine) })
}

// DeleteRule removes and revokes an entry.
func (p *Project) DeleteRule(by, id string) error {
	return p.edit(by, func(s *save) error { return s.replaceRule(id, nil, api.ScopeProject) })
}

// tidyRules gives the rules as they will be stored, or says why one of them could never apply.
func tidyRules(rules []api.Rule) ([]api.Rule, error) {
	rules = slices.Clone(rules)
	for i, rule := range rules {
		rules[i].Decision, rules[i].Pattern = cmp.Or(rule.Decision, api.DecisionAllow), trimLine(rule.Pattern)
		if err := policy.Validate(rules[i]); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

func scopeFor(rules []api.Rule, private bool) api.RuleScope {
	if private || slices.ContainsFunc(rules, func(rule api.Rule) bool { return policy.LooksSecret(rule.Pattern) }) {
		return api.ScopePrivate
	}
	return api.ScopeProject
}

// replaceRule removes the entry with that id, unless id is empty, and adds rules in a scope.
func (s *save) replaceRule(id string, add []api.Rule, scope api.RuleScope) error {
	var fromFile []api.Rule
	if id != "" {
		entries := s.project.policy.Load().entries
		i := slices.IndexFunc(entries, func(entry api.RuleEntry) bool { return entry.ID == id })
		switch {
		case i < 0:
			return api.Errorf(api.CodeConflict, "That rule was changed or removed in the meantime. Look at the list again.")
		case entries[i].Scope == api.ScopeProject:
			fromFile = []api.Rule{entries[i].Rule}
		default:
			s.rows = append(s.rows, func(tx *store.Tx) error { return tx.RemovePrivateRule(s.project.Root, id) })
			s.note("Remove private " + ruleEntry(entries[i].Rule).Label)
		}
	}
	if scope == api.ScopeProject {
		s.editAllowlist(fromFile, add)
	} else {
		s.editAllowlist(fromFile, nil)
		s.addPrivate(scope, add)
	}
	return nil
}

func (s *save) editAllowlist(remove, add []api.Rule) {
	if len(remove)+len(add) == 0 {
		return
	}
	s.ledgers = append(s.ledgers, trust.Edit{Ledger: s.project.ruleLedger, Remove: ruleEntries(remove), Add: ruleEntries(add)})
	s.files = append(s.files, fileEdit{allowlist.File, func() error { return allowlist.Edit(s.project.Root, remove, add) }})
}

func (s *save) addPrivate(scope api.RuleScope, rules []api.Rule) {
	for _, rule := range rules {
		entry := api.RuleEntry{ID: ruleID(scope, rule), Rule: rule, Scope: scope}
		s.rows = append(s.rows, func(tx *store.Tx) error { return tx.AddPrivateRule(s.project.Root, entry) })
		s.note("Add private " + ruleEntry(rule).Label)
	}
}
