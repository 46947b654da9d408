package workspace

import (
	"slices"

	"runboard/backend/api"
)

func (p *Project) review() api.Review {
	current := p.Policy()
	review := api.Review{
		Changes:  append(p.ruleLedger.Changes(), p.actionLedger.Changes()...),
		Problems: slices.Concat(current.ruleProblems, current.actionProblems),
	}
	for _, section := range p.sections {
		part := section.Review()
		review.Changes = append(review.Changes, part.Changes...)
		review.Problems = append(review.Problems, part.Problems...)
	}
	return review
}

// Review lists what waits. With reread it first reads every file again, without waiting for the watchers.
func (p *Project) Review(reread bool) api.Review {
	if reread {
		p.reload()
		for _, section := range p.sections {
			section.Reload()
		}
	}
	return p.review()
}

// Accept puts the named changes in force, provided that each is still what was shown.
func (p *Project) Accept(by string, ids []string) error {
	waiting := map[string]bool{}
	for _, change := range p.Review(true).Changes {
		waiting[change.ID] = true
	}
	if slices.ContainsFunc(ids, func(id string) bool { return !waiting[id] }) {
		return api.Errorf(api.CodeConflict, "The files changed again after this review was shown, so nothing was accepted. Look at the new review.")
	}
	defer p.reload()
	if err := p.ruleLedger.Accept(by, ids); err != nil {
		return err
	}
	if err := p.actionLedger.Accept(by, ids); err != nil {
		return err
	}
	for _, section := range p.sections {
		if err := section.Accept(by, ids); err != nil {
			return err
		}
	}
	return nil
}
