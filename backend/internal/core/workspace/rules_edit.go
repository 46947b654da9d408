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

// saveForAll adds a rule for all projects, in place of the entry whose id is replace, if any.
func (p *Project) saveForAll(by, replace string, rule api.Rule) error {
	rules, err := tidyRules([]api.Rule{rule})
	if err != nil {
		return err
	}
	return p.edit(by, func(s *save) error { return s.replaceRule(replace, rules, api.ScopeGlobal) })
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
			s.removePrivate(entries[i])
		}
	}
	if scope == api.ScopeProject {
		s.editAllowlist(fromFile, add)
		return nil
	}
	s.editAllowlist(fromFile, nil)
	return s.addPrivate(scope, "", add)
}

func (s *save) editAllowlist(remove, add []api.Rule) {
	if len(remove)+len(add) == 0 {
		return
	}
	s.ledgers = append(s.ledgers, trust.Edit{Ledger: s.project.ruleLedger, Remove: ruleEntries(remove), Add: ruleEntries(add)})
	s.files = append(s.files, fileEdit{allowlist.File, func() error { return allowlist.Edit(s.project.Root, remove, add) }})
}

// addPrivate keeps rules in the database. With a card's id, they are for that card alone.
func (s *save) addPrivate(scope api.RuleScope, card string, rules []api.Rule) error {
	for _, rule := range rules {
		if rule.Once && scope == api.ScopeGlobal {
			return api.Errorf(api.CodeInvalid, "A rule that covers one run belongs to one project. Save it there, or make it permanent.")
		}
		entry := api.RuleEntry{ID: ruleID(scope+api.RuleScope(card), rule), Rule: rule, Scope: scope, Card: card}
		owner := s.ownerOf(entry)
		s.rows = append(s.rows, func(tx *store.Tx) error { return tx.AddPrivateRule(owner, entry) })
		s.note("Add " + privateLabel(entry))
	}
	return nil
}

func (s *save) removePrivate(entry api.RuleEntry) {
	owner := s.ownerOf(entry)
	s.rows = append(s.rows, func(tx *store.Tx) error { return tx.RemovePrivateRule(owner, entry.ID) })
	s.note("Remove " + privateLabel(entry))
}

// ownerOf gives the project under which the database keeps an entry that this save changes.
func (s *save) ownerOf(entry api.RuleEntry) string {
	if entry.Scope != api.ScopeGlobal {
		return s.project.Root
	}
	s.forAll = true
	return allProjects
}

func privateLabel(entry api.RuleEntry) string {
	label := "private " + ruleEntry(entry.Rule).Label
	switch {
	case entry.Scope == api.ScopeGlobal:
		return label + ", for all projects"
	case entry.Card != "":
		return label + ", for card " + entry.Card
	}
	return label
}
