package trust

import (
	"maps"
	"slices"

	"runboard/backend/api"
	"runboard/backend/store"
)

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
	// Each held entry pairs with at most one new entry of its key, which then replaces it.
	unpaired, paired := map[string][]Entry{}, map[string]bool{}
	for _, entry := range held {
		unpaired[entry.Key] = append(unpaired[entry.Key], entry)
	}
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
		if old := unpaired[entry.Key]; len(old) > 0 {
			before, waiting.remove = old[0], old[:1]
			unpaired[entry.Key], paired[before.Content] = old[1:], true
		}
		waiting.shown = l.describe(before, entry)
		changes = append(changes, waiting)
	}
	for _, entry := range held {
		if !paired[entry.Content] {
			changes = append(changes, change{shown: l.describe(entry, Entry{}), remove: []Entry{entry}})
		}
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
	if len(chosen) == 0 {
		return nil
	}
	return take(l.db, []step{l.plan(by, api.RulingAccepted, chosen, l.present)}, func(*store.Tx) error { return nil })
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
