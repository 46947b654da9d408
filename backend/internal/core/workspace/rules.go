package workspace

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"

	"runboard/backend/allowlist"
	"runboard/backend/api"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// allProjects is the project under which the database keeps the rules for all projects.
const allProjects = ""

func ruleText(rule api.Rule) string {
	text, _ := api.Marshal(rule)
	return string(text)
}

func ruleID(scope api.RuleScope, rule api.Rule) string {
	return trust.Hash(string(scope), ruleText(rule))
}

func ruleEntry(rule api.Rule) trust.Entry {
	allows, label := rule.Decision == api.DecisionAllow, string(rule.Decision)+" rule “"+rule.Pattern+"”"
	if allows && rule.Outside {
		label += ", outside the sandbox"
	}
	return trust.Entry{
		Key: rule.Pattern, Content: ruleText(rule), File: allowlist.File, Widens: allows, Holds: !allows,
		Label: label,
	}
}

func ruleEntries(rules []api.Rule) []trust.Entry {
	var entries []trust.Entry
	for _, rule := range rules {
		entries = append(entries, ruleEntry(rule))
	}
	return entries
}

func ruleOf(entry trust.Entry) (rule api.Rule) {
	_ = api.Unmarshal([]byte(entry.Content), &rule) // The ledger holds only what ruleText wrote.
	return rule
}

// ruleNarrows compares two rules with the same pattern.
func ruleNarrows(beforeEntry, afterEntry trust.Entry) bool {
	before, after := ruleOf(beforeEntry), ruleOf(afterEntry)
	if before.Decision == api.DecisionAllow {
		return after.Decision == api.DecisionAllow && !before.Once && (after.Exact || !before.Exact) && (before.Writes || !after.Writes) &&
			(before.Outside || !after.Outside)
	}
	return (after.Decision == api.DecisionDeny || after.Decision == before.Decision) && (before.Exact || !after.Exact)
}

func (p *Project) loadRules(next *Policy) error {
	private, errPrivate := p.db.PrivateRules(p.Root)
	global, errGlobal := p.db.PrivateRules(allProjects)
	if err := cmp.Or(errPrivate, errGlobal); err != nil {
		next.ruleProblems = []api.Problem{{File: allowlist.File, Message: err.Error()}}
		return err
	}
	file, err := allowlist.Load(p.Root)
	if err != nil {
		file = allowlist.Loaded{Broken: true, Problems: []api.Problem{{File: allowlist.File, Message: err.Error()}}}
	}
	next.ruleProblems = file.Problems
	// A folder that has moved has not lost its rules, so they stay as they were, as for a broken file.
	file.Broken = file.Broken || p.checkFolder() != nil
	if !file.Broken {
		if err := p.ruleLedger.Sync(ruleEntries(file.Rules)); err != nil {
			slog.Error("save rules in force", "root", p.Root, "error", err)
		}
	}

	listed := map[api.Rule]bool{}
	list := func(rule api.Rule, state api.RuleState) {
		if !listed[rule] {
			listed[rule] = true
			next.entries = append(next.entries, api.RuleEntry{ID: ruleID(api.ScopeProject, rule), Rule: rule, Scope: api.ScopeProject, State: state})
		}
	}
	for _, rule := range file.Rules {
		if p.ruleLedger.Active(ruleText(rule)) {
			list(rule, api.RuleActive)
		}
		list(rule, api.RuleWaiting)
	}
	for _, entry := range p.ruleLedger.InForce() {
		if file.Broken {
			list(ruleOf(entry), api.RuleActive)
		}
		list(ruleOf(entry), api.RuleHeld)
	}
	next.entries = slices.Concat(next.entries, private, global)
	next.index("")
	return nil
}

// index sorts the entries that are in force into rules and remembered lines. Of those that end with a card, it takes that card's.
func (p *Policy) index(card string) {
	p.Rules, p.ruleIDs, p.lines, p.exitLines = nil, map[api.Rule]string{}, map[string]string{}, map[string]string{}
	for _, entry := range p.entries {
		switch {
		case entry.Card != "" && entry.Card != card:
		case entry.Scope == api.ScopeLine && entry.Rule.Outside:
			p.exitLines[entry.Rule.Pattern] = entry.ID
		case entry.Scope == api.ScopeLine:
			p.lines[entry.Rule.Pattern] = entry.ID
		case entry.State != api.RuleWaiting:
			p.Rules, p.ruleIDs[entry.Rule] = append(p.Rules, entry.Rule), entry.ID
		}
	}
}

// Spend uses up the allow rules that cover one run, inside the transaction that records it. Call Used after.
func (p *Project) Spend(tx *store.Tx, taken *Policy, used []api.Rule) (err error) {
	for _, rule := range used {
		if spendable(rule) {
			err = cmp.Or(err, p.ruleLedger.Spend(tx, ruleText(rule)), tx.RemovePrivateRule(p.Root, taken.ruleIDs[rule]))
		}
	}
	return err
}

// Used counts the rules that decided a call, and takes those that were spent out of force and out of the file.
func (p *Project) Used(taken *Policy, used []api.Rule) {
	for _, rule := range used {
		if !spendable(rule) {
			p.db.CountRuleUse(p.Root, taken.ruleIDs[rule])
		}
	}
	if !slices.ContainsFunc(used, spendable) {
		return
	}
	spent := slices.DeleteFunc(slices.Clone(used), func(rule api.Rule) bool { return !spendable(rule) })
	p.mu.Lock()
	defer p.mu.Unlock()
	var inFile []api.Rule
	for _, rule := range spent {
		if p.ruleLedger.Active(ruleText(rule)) {
			inFile = append(inFile, rule)
		}
		p.ruleLedger.Spent(ruleText(rule))
	}
	var err error
	if len(inFile) > 0 {
		err = allowlist.Edit(p.Root, inFile, nil)
	}
	if err = errors.Join(err, p.reloadLocked()); err != nil {
		slog.Error("remove a spent rule", "root", p.Root, "error", err)
	}
}

func spendable(rule api.Rule) bool { return rule.Once && rule.Decision == api.DecisionAllow }

// RuleList gives the rules with their use counts.
func (p *Project) RuleList() (api.RuleList, error) {
	current := p.Policy()
	uses, err := p.db.RuleUses(p.Root)
	byID := map[string]store.RuleUse{}
	for _, use := range uses {
		byID[use.ID] = use
	}
	list := api.RuleList{Rules: slices.Clone(current.entries), Problems: current.ruleProblems}
	declined := p.declinedRules()
	for i, entry := range list.Rules {
		list.Rules[i].Declined = entry.State != api.RuleActive && declined[ruleText(entry.Rule)]
		if use, ok := byID[entry.ID]; ok {
			list.Rules[i].Uses, list.Rules[i].LastUsed = use.Uses, &use.LastUsed
		}
	}
	return list, err
}

// declinedRules gives the text of each rule that a declined change would add or take away.
func (p *Project) declinedRules() map[string]bool {
	texts, declined := map[string]bool{}, p.declined()
	for _, change := range p.ruleLedger.Changes() {
		if declined[declineDigest(change.Kind, change.Before, change.After)] {
			texts[change.Before], texts[change.After] = true, true
		}
	}
	return texts
}
