package kanban

import (
	"cmp"
	"log/slog"
	"slices"
	"strings"

	"runboard/backend/board"
	"runboard/backend/store"
)

// pickHolder decides which of the cards that have one id gets it as its key.
// Runs, worktrees and proof are kept by key, so an id stays with the card that
// had it, and goes to no other card while it has such records. It needs mu.
func (b *Board) pickHolder(sharing []*board.Card) *board.Card {
	id := sharing[0].ID
	known, seen := b.holders[strings.ToLower(id)]
	if !seen {
		return sharing[0]
	}
	// A card may be retitled or its file renamed, but it is not made a second time.
	var renamed *board.Card
	for _, card := range sharing {
		switch {
		case !strings.HasPrefix(card.Created, known.Created) && !strings.HasPrefix(known.Created, card.Created):
		case card.Path == known.Path:
			return card
		case card.Title == known.Title:
			renamed = cmp.Or(renamed, card)
		}
	}
	if renamed != nil || b.hasRecords(id) {
		return renamed
	}
	// A card that has records under its spare key keeps that key.
	if i := slices.IndexFunc(sharing, func(card *board.Card) bool { return !b.hasRecords(card.SpareKey()) }); i >= 0 {
		return sharing[i]
	}
	return nil
}

// hasRecords answers true when in doubt.
func (b *Board) hasRecords(key string) bool {
	has, err := b.DB.CardHasRecords(b.project.Root, key)
	return has || err != nil
}

// rememberHolders stores which card each id names, and where that card is. It needs mu.
func (b *Board) rememberHolders() {
	var changed []store.CardHolder
	for _, card := range b.current.Cards {
		id := strings.ToLower(card.ID)
		known, seen := b.holders[id]
		if card.Key != card.ID || card.Damaged() && card.Path == known.Path {
			continue
		}
		holder := store.CardHolder{ID: id, Path: card.Path, Title: card.Title, Created: card.Created, Column: card.Column}
		if !seen || holder != known {
			b.holders[id] = holder
			changed = append(changed, holder)
		}
	}
	if len(changed) == 0 {
		return
	}
	err := b.DB.Write(func(tx *store.Tx) error {
		for _, holder := range changed {
			if err := tx.PutCardHolder(b.project.Root, holder); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		slog.Error("record which card each id names", "root", b.project.Root, "error", err)
	}
}
