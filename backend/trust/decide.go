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

// change is what accepting an api.Change does.
type change struct {
	shown       api.Change
	add, remove []Entry
}

// Changes lists what waits for acceptance.
func (l *Ledger) Changes() []api.Change {
	l.mu.Lock()
	defer l.mu.Unlock()
	var shown []api.Change
	for _, waiting := range l.changes() {
		shown = append(shown, waiting.shown)
	}
	return shown
}

func (l *Ledger) changes() []change {
	if !l.synced {
		return nil
	}
	inFile := map[string]bool{}
	for _, entry := range l.present {
		inFile[entry.Content] = true
	}
	held := slices.DeleteFunc(inForce(l.records), func(entry Entry) bool { return inFile[entry.Content] })
	earlier := map[string]record{}
	// A narrowed form shares its acceptance time, and a change's id must not depend on map order.
	for _, hash := range slices.Sorted(maps.Keys(l.records)) {
		if r := l.records[hash]; !inFile[r.entry.Content] && r.acceptedAt.After(earlier[r.entry.Key].acceptedAt) {
			earlier[r.entry.Key] = r
		}
	}

	var changes []change
	listed := map[string]bool{}
	for _, entry := range l.present {
		if l.records[Hash(entry.Content)].position > 0 || listed[entry.Content] {
			continue
		}
		listed[entry.Content] = true
		waiting := change{add: []Entry{entry}}
		before := earlier[entry.Key].entry
		if i := slices.IndexFunc(held, func(old Entry) bool { return old.Key == entry.Key }); i >= 0 {
			before, waiting.remove = held[i], []Entry{held[i]}
			held = slices.Delete(held, i, i+1)
		}
		waiting.shown = l.describe(before, entry)
		changes = append(changes, waiting)
	}
	for _, entry := range held {
		changes = append(changes, change{shown: l.describe(entry, Entry{}), remove: []Entry{entry}})
	}
	return changes
}

func (l *Ledger) describe(before, after Entry) api.Change {
	shown := api.Change{
		ID: Hash(string(l.kind), before.Content, after.Content), Kind: l.kind, File: after.File,
		Summary: "Add " + after.Label, Before: before.Content, After: after.Content,
	}
	switch {
	case after.Content == "":
		shown.File, shown.Summary = before.File, "Remove "+before.Label
	case before.Content == "":
	case before.Label == after.Label:
		shown.Summary = "Change " + after.Label
	default:
		shown.Summary = "Change " + before.Label + " to " + after.Label
	}
	return shown
}

// Accept puts in force those of the changes named that are this ledger's.
func (l *Ledger) Accept(by string, ids []string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	chosen := slices.DeleteFunc(l.changes(), func(c change) bool { return !wanted[c.shown.ID] })
	return l.apply(by, api.RulingAccepted, chosen)
}

// Record notes an edit that the owner made in the app, which needs no second
// step: remove is revoked and add is accepted. Write the file first, and Sync after.
func (l *Ledger) Record(by string, remove, add []Entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.present = slices.DeleteFunc(slices.Clone(l.present), func(entry Entry) bool {
		return slices.ContainsFunc(remove, func(removed Entry) bool { return removed.Content == entry.Content })
	})
	l.present = append(l.present, add...)
	var changes []change
	if len(remove) == 1 && len(add) == 1 {
		return l.apply(by, api.RulingEdited, []change{{l.describe(remove[0], add[0]), add, remove}})
	}
	for _, entry := range remove {
		changes = append(changes, change{shown: l.describe(entry, Entry{}), remove: []Entry{entry}})
	}
	for _, entry := range add {
		changes = append(changes, change{shown: l.describe(Entry{}, entry), add: []Entry{entry}})
	}
	return l.apply(by, api.RulingEdited, changes)
}

// apply takes effect only once it is on disk.
func (l *Ledger) apply(by string, ruling api.Ruling, changes []change) error {
	records := maps.Clone(l.records)
	var history []api.HistoryEntry
	for _, c := range changes {
		for _, entry := range c.remove {
			delete(records, Hash(entry.Content))
			maps.DeleteFunc(records, func(_ string, other record) bool { return other.position == 0 && l.variants(entry, other.entry) })
		}
		for _, entry := range c.add {
			records[Hash(entry.Content)] = record{entry: entry, acceptedAt: time.Now()}
		}
		history = append(history, api.HistoryEntry{Project: l.project, Ruling: ruling, Subject: c.shown.Summary, By: by})
	}
	// A starter set or a clone is one decision, and its entries would bury the others.
	if len(history) > maxListedApart {
		var summaries []string
		for _, entry := range history {
			summaries = append(summaries, entry.Subject)
		}
		history = history[:1]
		history[0].Subject, history[0].Note = fmt.Sprintf("%d %s changes", len(summaries), l.kind), strings.Join(summaries, "; ")
	}
	records = l.reconciled(records)
	if err := l.save(l.db.Decide, records, history); err != nil {
		return err
	}
	l.records = records
	return nil
}

// variants are a wider and a narrower form of one grant. Narrowing needs no
// acceptance, so a form that is out of force must not outlast the other's revocation.
func (l *Ledger) variants(a, b Entry) bool {
	return l.narrows != nil && a.Key == b.Key && a.Widens && b.Widens && (l.narrows(a, b) || l.narrows(b, a))
}

// Spend revokes an entry inside the transaction that records the run it
// covered. Call Spent once that has committed.
func (l *Ledger) Spend(tx *store.Tx, content string) error {
	return tx.PutTrustRow(l.project, l.kind, store.TrustRow{Hash: Hash(content)})
}

// Spent makes a committed Spend take effect.
func (l *Ledger) Spent(content string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.records, Hash(content))
}
