package kanban

import (
	"log/slog"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/store"
)

// putEntry replaces a card's entry, or removes it if it has no ID. It needs mu.
func (b *Board) putEntry(entry store.CardEntry, decision *api.HistoryEntry) error {
	if _, known := b.entries[entry.Card]; !known && entry.ID == "" {
		return nil
	}
	transact := b.DB.Write
	if decision != nil {
		transact = b.DB.Decide
	}
	err := transact(func(tx *store.Tx) error {
		if decision != nil {
			if err := tx.AddHistory(*decision); err != nil {
				return err
			}
		}
		return tx.PutCardEntry(b.project.Root, entry)
	})
	if err != nil {
		return err
	}
	if b.entries[entry.Card] = entry; entry.ID == "" {
		delete(b.entries, entry.Card)
	}
	if decision != nil {
		b.Bus.Changed("", api.TopicRequests)
	}
	return nil
}

// withEntry records a card's entry and then writes its files. If that fails, the entry is taken back. It needs mu.
func (b *Board) withEntry(entry store.CardEntry, decision *api.HistoryEntry, write func() error) error {
	previous := b.entries[entry.Card]
	previous.Card = entry.Card
	if err := b.putEntry(entry, decision); err != nil {
		return err
	}
	err := write()
	if err != nil {
		if err := b.putEntry(previous, nil); err != nil {
			slog.Error("take back a card's entry", "card", entry.Card, "error", err)
		}
	}
	return err
}

// noteDepartures voids the entries of cards that a file edit took out of their
// column. On another branch the history is another too, and the entry is kept
// for the return. It needs mu.
func (b *Board) noteDepartures() {
	for key, entry := range b.entries {
		card, err := b.current.Find(key)
		// A file that is half written or in conflict has not said where it is.
		if err != nil || entry.Left || card.Column == entry.Column || sameColumn(card.Column, entry.Column) || card.Damaged() {
			continue
		}
		last := b.folder.LastMove(card)
		if entry.Entry.State == api.EntryEarlier {
			entry.Left = last.At.Equal(entry.LastMove)
		} else {
			entry.Left = last.Entry == entry.ID || !last.At.Before(entry.Entry.At.Truncate(time.Second)) && last.To == ""
		}
		if entry.Left {
			if err := b.putEntry(entry, nil); err != nil {
				slog.Error("record that a card left its column", "card", key, "error", err)
			}
		}
	}
}

// noteEarlierCards records the cards that were in a column before it had its
// conditions, so that they are not taken for cards that went round them. It must
// run before rememberHolders, which forgets where the cards were. It needs mu.
func (b *Board) noteEarlierCards() {
	var earlier []store.CardEntry
	for _, column := range b.columns() {
		before := b.conditioned[board.ColumnKey(column.Name)]
		b.conditioned[board.ColumnKey(column.Name)] = column
		if !hasConditions(column) {
			continue
		}
		gained := len(before.Requires) == 0 && (len(column.Requires) > 0 || before.Limit == 0)
		for _, card := range b.current.In(column.Name) {
			known, seen := b.holders[strings.ToLower(card.ID)]
			if seen && !gained {
				continue
			}
			if entry := b.entryOf(card, column, true); entry == nil || entry.State != api.EntryUnproven {
				continue
			}
			// A move into a column that has conditions always names an entry.
			last := b.folder.LastMove(card)
			if seen && sameColumn(known.Column, column.Name) || sameColumn(last.To, column.Name) && last.Entry == "" {
				earlier = append(earlier, store.CardEntry{
					Card: card.Key, Column: column.Name, ID: newEntryID(), Entry: api.Entry{State: api.EntryEarlier}, LastMove: last.At,
				})
			}
		}
	}
	if len(earlier) == 0 {
		return
	}
	for _, entry := range earlier {
		b.entries[entry.Card] = entry
	}
	err := b.DB.Write(func(tx *store.Tx) error {
		for _, entry := range earlier {
			if err := tx.PutCardEntry(b.project.Root, entry); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		slog.Error("record the cards that came before their column's conditions", "root", b.project.Root, "error", err)
	}
}

// entryOf says what stands behind a card's place. A column that only has a
// limit asks for no explanation until it is over it. It needs mu.
func (b *Board) entryOf(card *board.Card, column api.Column, over bool) *api.Entry {
	if card.Archived() || len(column.Requires) == 0 && !over {
		return nil
	}
	last := b.folder.LastMove(card)
	own, recorded := b.entries[card.Key]
	recorded = recorded && sameColumn(own.Column, column.Name)
	if own.Entry.State == api.EntryEarlier {
		recorded = recorded && last.At.Equal(own.LastMove)
	} else {
		recorded = recorded && (last.Entry == own.ID || last.To == "")
	}
	explains := func(proofs []api.Proof, override bool) bool {
		return len(column.Requires) == 0 || len(proofs) > 0 || override
	}
	switch {
	case recorded && !own.Left && explains(own.Entry.Proofs, own.Entry.State == api.EntryOverridden):
		if len(own.Entry.Proofs) == 0 && own.Entry.State == api.EntryProven {
			return nil
		}
		return &own.Entry
	case recorded && !own.Left:
		// It needed no proof when it came, because the column required none.
		return &api.Entry{State: api.EntryEarlier}
	case !recorded && sameColumn(last.To, column.Name) && explains(last.Proofs, last.Override):
		return &api.Entry{State: api.EntryReported, By: last.Actor, At: &last.At, Proofs: last.Proofs}
	}
	return &api.Entry{State: api.EntryUnproven}
}

// occupancy counts the cards that weigh on a column's limit. It needs mu.
func (b *Board) occupancy(column api.Column) (count int) {
	for _, card := range b.current.In(column.Name) {
		if !card.Archived() {
			count++
		}
	}
	return count
}

// show gives cards as the doors see them. It needs mu.
func (b *Board) show(cards ...*board.Card) []api.Card {
	columns := b.columns()
	shown := make([]api.Card, len(cards))
	var column api.Column
	var over bool
	dependencies := b.judgeDependencies()
	for i, card := range cards {
		if card.Column != column.Name {
			column, _ = board.FindColumn(columns, card.Column)
			over = column.Limit > 0 && b.occupancy(column) > column.Limit
		}
		shown[i] = card.Card
		shown[i].Entry = b.withoutUnlandedProof(card.Key, column, b.entryOf(card, column, over))
		shown[i].Dependencies, shown[i].Blocked = dependencies.of(card)
	}
	return shown
}
