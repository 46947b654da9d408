package trust

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

const maxListedApart = 3

// Edit is a change that the owner makes in the app, which needs no second step: Remove is revoked
// and Add is accepted.
type Edit struct {
	Ledger      *Ledger
	Remove, Add []Entry
}

// Record notes an edit that the owner made in the app. Write the file first, and Sync after.
func (l *Ledger) Record(by string, remove, add []Entry) error {
	return RecordAll(l.db, by, []Edit{{l, remove, add}}, func(*store.Tx) error { return nil })
}

// RecordAll notes edits in one transaction, whose last step is finish. If anything fails, no ledger
// changes. Each ledger may have one edit, and finish must not use the ledgers.
func RecordAll(db *store.Store, by string, edits []Edit, finish func(*store.Tx) error) error {
	var steps []step
	for _, edit := range edits {
		edit.Ledger.mu.Lock()
		defer edit.Ledger.mu.Unlock()
		steps = append(steps, edit.plan(by))
	}
	return take(db, steps, finish)
}

func (e Edit) plan(by string) step {
	l, removed := e.Ledger, map[string]bool{}
	var changes []change
	for _, entry := range e.Remove {
		removed[entry.Content] = true
		changes = append(changes, change{shown: l.describe(entry, Entry{}), remove: []Entry{entry}})
	}
	for _, entry := range e.Add {
		changes = append(changes, change{shown: l.describe(Entry{}, entry), add: []Entry{entry}})
	}
	if len(e.Remove) == 1 && len(e.Add) == 1 {
		changes = []change{{l.describe(e.Remove[0], e.Add[0]), e.Add, e.Remove}}
	}
	kept := slices.DeleteFunc(slices.Clone(l.present), func(entry Entry) bool { return removed[entry.Content] })
	return l.plan(by, api.RulingEdited, changes, append(kept, e.Add...))
}

// step is the state that a ledger will have once a decision is on disk.
type step struct {
	ledger  *Ledger
	present []Entry
	records map[string]record
	history []api.HistoryEntry
}

// plan works out what the changes lead to, given what the file will hold. It needs mu.
func (l *Ledger) plan(by string, ruling api.Ruling, changes []change, present []Entry) step {
	records := maps.Clone(l.records)
	outOfForce := map[string][]string{}
	for hash, r := range records {
		if r.position == 0 {
			outOfForce[r.entry.Key] = append(outOfForce[r.entry.Key], hash)
		}
	}
	var shown []api.Change
	for _, c := range changes {
		for _, entry := range c.remove {
			delete(records, Hash(entry.Content))
			for _, hash := range outOfForce[entry.Key] {
				if l.variants(entry, records[hash].entry) {
					delete(records, hash)
				}
			}
		}
		shown = append(shown, c.shown)
	}
	for _, c := range changes {
		for _, entry := range c.add {
			records[Hash(entry.Content)] = record{entry: entry, acceptedAt: time.Now()}
		}
	}
	return step{l, present, l.reconciled(records, present), History(l.project, by, ruling, shown)}
}

// take makes the steps, which take effect only once they are on disk. It needs the mu of each ledger.
func take(db *store.Store, steps []step, finish func(*store.Tx) error) error {
	err := db.Decide(func(tx *store.Tx) error {
		for _, s := range steps {
			for _, entry := range s.history {
				if err := tx.AddHistory(entry); err != nil {
					return err
				}
			}
			if err := s.ledger.writeRows(tx, s.records); err != nil {
				return err
			}
		}
		return finish(tx)
	})
	if err != nil {
		return err
	}
	for _, s := range steps {
		s.ledger.present, s.ledger.records, s.ledger.saved = s.present, s.records, maps.Clone(s.records)
	}
	return nil
}

// History words one decision on some changes for the history. More than a few become one entry,
// because a starter set or a clone would bury the other decisions.
func History(project, by string, ruling api.Ruling, changes []api.Change) []api.HistoryEntry {
	var (
		entries   []api.HistoryEntry
		summaries []string
	)
	for _, c := range changes {
		entries = append(entries, api.HistoryEntry{Project: project, Ruling: ruling, Subject: c.Summary, By: by})
		summaries = append(summaries, c.Summary)
	}
	if len(entries) <= maxListedApart {
		return entries
	}
	subject := fmt.Sprintf("%d %s changes", len(changes), changes[0].Kind)
	if slices.ContainsFunc(changes, func(c api.Change) bool { return c.Kind != changes[0].Kind }) {
		subject = fmt.Sprintf("%d changes", len(changes))
	}
	entries[0].Subject, entries[0].Note = subject, strings.Join(summaries, "; ")
	return entries[:1]
}
