package workspace

import (
	"log/slog"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/policy"
)

// ForCard gives what is in force for the calls of one card: the policy, with the grants that end with that card.
func (p *Policy) ForCard(id string) *Policy {
	if id == "" || !slices.ContainsFunc(p.entries, func(entry api.RuleEntry) bool { return entry.Card == id }) {
		return p
	}
	forCard := *p
	forCard.index(id)
	forCard.Set = policy.Compile(forCard.Rules)
	return &forCard
}

// EndCardGrants removes the rules and remembered lines of each card that is no longer open.
func (p *Project) EndCardGrants(isOpen func(id string) bool) {
	hasEnded := func(entry api.RuleEntry) bool { return entry.Card != "" && !isOpen(entry.Card) }
	if !slices.ContainsFunc(p.policy.Load().entries, hasEnded) {
		return
	}
	err := p.edit(actor.App.String(), func(s *save) error {
		for _, entry := range p.policy.Load().entries {
			if hasEnded(entry) {
				s.removePrivate(entry)
			}
		}
		return nil
	})
	if err != nil {
		slog.Error("end the grants of finished cards", "root", p.Root, "error", err)
	}
}
