package workspace

import (
	"log/slog"
	"slices"

	"runboard/backend/api"
	"runboard/backend/store"
	"runboard/backend/trust"
)

func (p *Project) review() api.Review {
	current := p.Policy()
	if p.checkFolder() != nil {
		// Nobody removed the entries of a folder that has moved, so there is nothing to accept.
		return api.Review{}
	}
	review := api.Review{
		Changes:  append(p.ruleLedger.Changes(), p.actionLedger.Changes()...),
		Problems: slices.Concat(current.ruleProblems, current.actionProblems),
	}
	for _, section := range p.sections {
		part := section.Review()
		review.Changes = append(review.Changes, part.Changes...)
		review.Problems = append(review.Problems, part.Problems...)
	}
	all, declined := review.Changes, p.declined()
	review.Changes = nil
	for _, change := range all {
		if declined[declineDigest(change.Kind, change.Before, change.After)] {
			review.Declined = append(review.Declined, change)
		} else {
			review.Changes = append(review.Changes, change)
		}
	}
	return review
}

// declineDigest identifies a change by what it would put in force, or for a removal by what it would
// take away. A change's id would not do, because it also depends on what was accepted before.
func declineDigest(kind api.EntryKind, before, after string) string {
	if after == "" {
		return trust.Hash(string(kind), "remove", before)
	}
	return trust.Hash(string(kind), "add", after)
}

// declined gives the digests of the declined changes. If they cannot be read, those changes wait again.
func (p *Project) declined() map[string]bool {
	digests, err := p.db.DeclinedChanges(p.Root)
	if err != nil {
		slog.Error("read declined changes", "root", p.Root, "error", err)
	}
	return setOf(digests)
}

func setOf(texts []string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		set[text] = true
	}
	return set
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

// asShown finds changes, waiting or declined, in the files as they are now. It refuses if one is no
// longer what was shown; done says what then did not happen.
func (p *Project) asShown(ids []string, done string) (waiting, declined []api.Change, err error) {
	if err := p.checkFolder(); err != nil {
		return nil, nil, err
	}
	review, wanted, found := p.Review(true), setOf(ids), map[string]bool{}
	unwanted := func(change api.Change) bool {
		found[change.ID] = true
		return !wanted[change.ID]
	}
	waiting, declined = slices.DeleteFunc(review.Changes, unwanted), slices.DeleteFunc(review.Declined, unwanted)
	if slices.ContainsFunc(ids, func(id string) bool { return !found[id] }) {
		return nil, nil, api.Errorf(api.CodeConflict, "The files changed again after this review was shown, so nothing was %s. Look at the new review.", done)
	}
	return waiting, declined, nil
}

// Decline sets the named changes aside. It changes neither the files nor what is in force.
func (p *Project) Decline(by string, ids []string) error {
	waiting, _, err := p.asShown(ids, "declined")
	if err != nil {
		return err
	}
	defer p.ReviewChanged()
	return p.markDeclined(waiting, true, trust.History(p.Root, by, api.RulingDeclined, waiting))
}

func (p *Project) markDeclined(changes []api.Change, declined bool, history []api.HistoryEntry) error {
	if len(changes) == 0 {
		return nil
	}
	return p.db.Decide(func(tx *store.Tx) error {
		for _, change := range changes {
			if err := tx.SetDeclined(p.Root, declineDigest(change.Kind, change.Before, change.After), declined); err != nil {
				return err
			}
		}
		for _, entry := range history {
			if err := tx.AddHistory(entry); err != nil {
				return err
			}
		}
		return nil
	})
}

// Accept puts the named changes in force, declined ones too, provided that each is still what was shown.
func (p *Project) Accept(by string, ids []string) error {
	_, declined, err := p.asShown(ids, "accepted")
	if err != nil {
		return err
	}
	if err := p.markDeclined(declined, false, nil); err != nil {
		return err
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
