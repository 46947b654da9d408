// Package trust decides which entries of a project's files are in force. Files
// only propose: an entry that could widen what happens waits for the owner, and
// acceptance is remembered by content.
package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

// Entry is one rule, action, column condition, server or guard.
type Entry struct {
	// Key pairs an edited entry with its earlier form, in diffs.
	Key string `json:"key"`
	// Content is canonical text of all that matters. It is what is accepted and shown.
	Content string `json:"content"`
	// Data is stored beside it, for a caller that needs more to rebuild the entry.
	Data string `json:"data,omitzero"`
	// Label reads after "Add", "Change" or "Remove", as in "action test".
	Label string `json:"label"`
	File  string `json:"file"`
	// Widens entries are inactive until accepted.
	Widens bool `json:"widens,omitzero"`
	// Holds entries stay in force, once they were, until their removal is accepted.
	Holds bool `json:"holds,omitzero"`
}

// Hash is a short digest of texts.
func Hash(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

type record struct {
	entry      Entry
	acceptedAt time.Time
	position   int
}

// Ledger is one kind of entry in one project. It is safe for concurrent use,
// but the caller must keep "read the file, then Sync" from interleaving with
// "write the file, then Record".
type Ledger struct {
	db      *store.Store
	project string
	kind    api.EntryKind
	narrows func(before, after Entry) bool

	mu      sync.Mutex
	records map[string]record
	saved   map[string]record
	present []Entry
	synced  bool
}

// Open loads a ledger. Until the first Sync, what was last in force stays so.
// narrows, which may be nil, reports that replacing before by after (of the
// same Key) only narrows what happens; such a change applies at once.
func Open(db *store.Store, project string, kind api.EntryKind, narrows func(before, after Entry) bool) (*Ledger, error) {
	rows, err := db.TrustRows(project, kind)
	if err != nil {
		return nil, err
	}
	l := &Ledger{db: db, project: project, kind: kind, narrows: narrows, records: map[string]record{}}
	for _, row := range rows {
		stored := record{acceptedAt: row.AcceptedAt, position: row.Position}
		if err := api.Unmarshal([]byte(row.Entry), &stored.entry); err != nil {
			return nil, err
		}
		l.records[row.Hash] = stored
	}
	l.saved = maps.Clone(l.records)
	return l, nil
}

// Sync takes the entries that the file holds now; none if it is missing. Do not
// call it while the file is broken. It takes effect even if it cannot be saved.
func (l *Ledger) Sync(present []Entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.present, l.synced = present, true
	l.records = l.reconciled(l.records, present)
	if maps.Equal(l.records, l.saved) {
		return nil
	}
	err := l.db.Write(func(tx *store.Tx) error { return l.writeRows(tx, l.records) })
	if err == nil {
		l.saved = maps.Clone(l.records)
	}
	return err
}

// reconciled works out what is in force, given what was and what the file holds.
func (l *Ledger) reconciled(before map[string]record, present []Entry) map[string]record {
	if !l.synced {
		return before
	}
	inFile := map[string]bool{}
	for _, entry := range present {
		inFile[Hash(entry.Content)] = true
	}
	after, departed := map[string]record{}, map[string][]record{}
	for hash, old := range before {
		if old.position > 0 && !inFile[hash] {
			departed[old.entry.Key] = append(departed[old.entry.Key], old)
		}
		old.position = 0
		after[hash] = old
	}

	position, replaced := 0, map[string]bool{}
	for _, entry := range present {
		hash := Hash(entry.Content)
		current := after[hash]
		current.entry = entry
		for _, old := range departed[entry.Key] {
			if l.narrows != nil && l.narrows(old.entry, entry) {
				replaced[old.entry.Content] = true
				if entry.Widens && current.acceptedAt.IsZero() {
					current.acceptedAt = old.acceptedAt
				}
			}
		}
		if current.position == 0 && (!entry.Widens || !current.acceptedAt.IsZero()) {
			position++
			current.position = position
		}
		after[hash] = current
	}
	for _, key := range slices.Sorted(maps.Keys(departed)) {
		slices.SortFunc(departed[key], func(a, b record) int { return a.position - b.position })
		for _, old := range departed[key] {
			if old.entry.Holds && !replaced[old.entry.Content] {
				position++
				old.position = position
				after[Hash(old.entry.Content)] = old
			}
		}
	}
	maps.DeleteFunc(after, func(_ string, r record) bool { return r.position == 0 && r.acceptedAt.IsZero() })
	return after
}

// writeRows writes the rows that differ from the database.
func (l *Ledger) writeRows(tx *store.Tx, records map[string]record) error {
	for hash := range l.saved {
		if _, kept := records[hash]; !kept {
			if err := tx.PutTrustRow(l.project, l.kind, store.TrustRow{Hash: hash}); err != nil {
				return err
			}
		}
	}
	for hash, r := range records {
		if l.saved[hash] == r {
			continue
		}
		entry, err := api.Marshal(r.entry)
		if err != nil {
			return err
		}
		row := store.TrustRow{Hash: hash, Entry: string(entry), AcceptedAt: r.acceptedAt, Position: r.position}
		if err := tx.PutTrustRow(l.project, l.kind, row); err != nil {
			return err
		}
	}
	return nil
}

// InForce lists the entries that count, in the file's order, then the held ones.
func (l *Ledger) InForce() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return inForce(l.records)
}

func inForce(records map[string]record) []Entry {
	var entries []Entry
	for _, r := range slices.SortedFunc(maps.Values(records), func(a, b record) int { return a.position - b.position }) {
		if r.position > 0 {
			entries = append(entries, r.entry)
		}
	}
	return entries
}

// Active reports whether an entry with this content is in force.
func (l *Ledger) Active(content string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.records[Hash(content)].position > 0
}
