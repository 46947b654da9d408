package kanban

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"runboard/backend/api"
	"runboard/backend/board"
)

// mostFilesUnasked is how many files a move may change without the owner's leave to renumber.
const mostFilesUnasked = 3

// enter records an entry, then saves the card in its new column. It needs mu.
func (b *Board) enter(actor Actor, card *board.Card, judged admission, edit board.Edit, events []board.Event) error {
	edit.Station = b.current.Station(card, judged.column.Name)
	if err := card.Check(edit); err != nil {
		return err
	}
	var decision *api.HistoryEntry
	if !judged.Moved {
		decision = &api.HistoryEntry{
			Project: b.project.Root, Ruling: api.RulingOverride, By: actor.Who.String(), Note: judged.Reason,
			Subject: fmt.Sprintf("Move %s to %s", card.Key, judged.column.Name),
		}
	}
	moved := judged.event(api.TimelineMoved, actor, card.Column+" → "+judged.column.Name)
	return b.withEntry(judged.entry(card.Key, actor), decision, func() error {
		return b.folder.Update(card, edit, append(events, moved)...)
	})
}

// Move is the owner's drag. Within a column it only reorders, and no condition applies.
func (b *Board) Move(ctx context.Context, by api.Actor, input api.MoveCardInput) (api.Move, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.move(ctx, Actor{Who: by}, input)
}

// move needs mu, which it lets go of as judge does.
func (b *Board) move(ctx context.Context, actor Actor, input api.MoveCardInput) (api.Move, error) {
	if input.Column == "" {
		return api.Move{}, api.Errorf(api.CodeNotFound, "The move names no column. Name one.")
	}
	to, judged, err := b.judge(ctx, actor, func() (destination, error) { return b.destinationOf(input.Card, input.Column) })
	if err != nil {
		return api.Move{}, err
	}
	if err := cmp.Or(ctx.Err(), to.card.Check(board.Edit{})); err != nil {
		return api.Move{}, err
	}
	edit, neighbours := b.position(to, input)
	files := len(neighbours)
	if to.entering() || edit != (board.Edit{}) {
		files++
	}
	if files > mostFilesUnasked && !input.Renumber {
		reason := fmt.Sprintf("That position takes a change to %d files, because cards in %s need new order numbers.", files, to.column.Name)
		return api.Move{Files: files, Reason: reason}, nil
	}
	if !judged.Moved && !input.Override {
		return judged.Move, nil
	}
	defer b.refresh()
	for _, placed := range neighbours {
		if err := b.folder.Update(placed.Card, board.Edit{Order: &placed.Order}); err != nil {
			return api.Move{}, err
		}
	}
	if to.entering() {
		err = b.enter(actor, to.card, judged, edit, nil)
	} else {
		err = b.folder.Update(to.card, edit)
	}
	return api.Move{Moved: err == nil}, err
}

// position gives the edit that puts a card where a move asks, and the other cards that must be renumbered for it. It needs mu.
func (b *Board) position(to destination, input api.MoveCardInput) (edit board.Edit, neighbours []board.Placement) {
	// A neighbour that has left since the drag began means the end of the column.
	before, err := b.current.Find(input.Before)
	if err != nil || before.Column != to.column.Name {
		before = nil
	}
	if b.current.FitsByAge(to.card, to.column.Name, before) {
		return board.Edit{DropOrder: true}, nil
	}
	placements := b.current.Place(to.card, to.column.Name, before)
	chosen := !input.Roughly && (before != nil || input.Last || !to.entering())
	if !chosen && slices.ContainsFunc(placements, func(placed board.Placement) bool { return placed.Card != to.card }) {
		placements = b.current.Append(to.card, to.column.Name)
	}
	for _, placed := range placements {
		if placed.Card == to.card {
			edit.Order = &placed.Order
		} else {
			neighbours = append(neighbours, placed)
		}
	}
	return edit, neighbours
}
