package kanban

import (
	"crypto/rand"
	"log/slog"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/store"
)

// Delete removes a card and its history, once the database holds both.
func (b *Board) Delete(key string) (api.Deleted, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(key)
	if err != nil {
		return api.Deleted{}, err
	}
	defer b.refresh()
	summary := api.DeletedCard{Undo: rand.Text(), Title: card.Title, Column: card.Column, At: time.Now()}
	err = b.folder.Delete(card, func(files []board.File) error {
		data, err := api.Marshal(files)
		if err != nil {
			return err
		}
		return b.DB.Decide(func(tx *store.Tx) error {
			if err := tx.AddDeletedCard(summary.Undo, b.project.Root, card.ID, data); err != nil {
				return err
			}
			return tx.SummarizeDeletedCard(summary)
		})
	})
	if err != nil {
		b.forgetDeleted(summary.Undo)
		return api.Deleted{}, err
	}
	return api.Deleted{Undo: summary.Undo}, nil
}

// Restore undoes a Delete.
func (b *Board) Restore(undo string) (api.Card, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	data, found, err := b.DB.DeletedCard(undo, b.project.Root)
	if err != nil {
		return api.Card{}, err
	}
	var files []board.File
	if !found || api.Unmarshal(data, &files) != nil || len(files) == 0 {
		return api.Card{}, api.Errorf(api.CodeNotFound, "That card is back already, or was deleted too long ago to be restored.")
	}
	if err := b.folder.Restore(files); err != nil {
		return api.Card{}, err
	}
	b.forgetDeleted(undo)
	key, cards := "", b.refresh().Cards
	if i := slices.IndexFunc(cards, func(card *board.Card) bool { return card.Path == files[0].Path }); i >= 0 {
		key = cards[i].Key
	}
	return b.saved(key, nil)
}

// forgetDeleted drops the copy of a card that is on the board. A copy that stays does no harm, since restoring overwrites nothing.
func (b *Board) forgetDeleted(undo string) {
	if err := b.DB.Write(func(tx *store.Tx) error { return tx.RemoveDeletedCard(undo) }); err != nil {
		slog.Warn("drop the copy of a card that is not deleted", "root", b.project.Root, "error", err)
	}
}
