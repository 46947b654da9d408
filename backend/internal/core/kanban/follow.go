package kanban

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/internal/core/workspace"
)

// This file lets the board follow the work. These moves obey a column's conditions
// like any other, and a card that a column does not admit stays where it is.

func isDoing(column api.Column) bool { return sameColumn(column.Name, "Doing") }

func isReview(column api.Column) bool {
	names := []string{"review", "inreview", "codereview", "needsreview", "readyforreview"}
	return !column.Done && slices.Contains(names, board.ColumnKey(column.Name))
}

// WorkBegan moves a card to Doing from an earlier column, or back from Review.
func (b *Board) WorkBegan(ctx context.Context, actor Actor, key string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.advance(ctx, actor, key, isDoing, isReview)
}

// claim saves an update that claims a card, and takes the card to Doing from an earlier column. It needs mu.
func (b *Board) claim(ctx context.Context, actor Actor, card *board.Card, edit board.Edit, events []board.Event) (api.Card, error) {
	if _, err := b.saved(card.Key, b.folder.Update(card, edit, events...)); err != nil {
		return api.Card{}, err
	}
	// The claim is saved, and must not be reported as refused because the move failed.
	if err := b.advance(ctx, actor, card.Key, isDoing, isDoing); err != nil {
		slog.Warn("move a claimed card", "card", card.Key, "error", err)
	}
	return b.saved(card.Key, nil)
}

// WorkFinished moves a card to Review from an earlier column. It gives the column that the card is in afterwards.
func (b *Board) WorkFinished(ctx context.Context, actor Actor, key string) (column string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	moveErr := b.advance(ctx, actor, key, isReview, isDoing)
	card, err := b.find(key)
	if err != nil {
		return "", err
	}
	return card.Column, moveErr
}

// advance moves a card to the first column that isTarget picks, if the card is in an earlier
// one or in one that alsoFrom picks. It needs mu, which it lets go of as judge does.
func (b *Board) advance(ctx context.Context, actor Actor, key string, isTarget, alsoFrom func(api.Column) bool) error {
	to, judged, err := b.judge(ctx, actor, func() (destination, error) {
		stay, err := b.destinationOf(key, "")
		if err != nil || stay.column.Done || stay.card.ReadOnly {
			return stay, err
		}
		columns := b.columns()
		target := slices.IndexFunc(columns, isTarget)
		current := slices.IndexFunc(columns, func(column api.Column) bool { return column.Name == stay.column.Name })
		if target >= 0 && !columns[target].Done && !columns[target].Unlisted && (current < target || alsoFrom(stay.column)) {
			return destination{card: stay.card, column: columns[target]}, nil
		}
		return stay, nil
	})
	if err != nil || !to.entering() || !judged.Moved {
		return err
	}
	var edit board.Edit
	for _, placed := range b.current.Append(to.card, to.column.Name) {
		edit.Order = &placed.Order
	}
	_, err = b.saved(to.card.Key, b.enter(actor, to.card, judged, edit, nil))
	return err
}

// OpenProject gives the project whose board this is.
func (b *Board) OpenProject() *workspace.Project { return b.project }

// Position is as much of a card as its stage depends on.
type Position struct {
	Key, Title, Column string
	InReview, Done     bool
	// WaitsFor are the keys of the cards that block it.
	WaitsFor []string
}

// Positions gives those of all cards, in the board's order. It goes by the files as
// they were last read, unless reread is set, and so is cheap enough to call at each change.
func (b *Board) Positions(reread bool) []Position {
	b.mu.Lock()
	defer b.mu.Unlock()
	if reread || b.current == nil {
		b.refresh()
	}
	review := map[string]bool{}
	for _, column := range b.current.Columns {
		review[column.Name] = isReview(column)
	}
	judge := b.judgeDependencies()
	positions := make([]Position, len(b.current.Cards))
	for i, card := range b.current.Cards {
		done := b.current.IsDone(card)
		positions[i] = Position{Key: card.Key, Title: card.Title, Column: card.Column, InReview: review[card.Column] && !done, Done: done}
		if dependencies, blocked := judge.of(card); blocked {
			positions[i].WaitsFor = WaitsFor(api.Card{Dependencies: dependencies})
		}
	}
	return positions
}

// newColumns are those of a board that has never had a card. They are written to the board's file
// with its first card, because a board that has cards and no such file keeps the three that it always had.
var newColumns = []api.Column{{Name: "Backlog"}, {Name: "Doing"}, {Name: "Review"}, {Name: "Done", Done: true}}

// isNew needs mu.
func (b *Board) isNew() bool {
	absent := func(name string) bool {
		_, err := os.Lstat(filepath.Join(b.project.Root, name))
		return errors.Is(err, fs.ErrNotExist)
	}
	return len(b.current.Cards) == 0 && b.current.Format == api.FormatIKanban && absent(board.ConfigFile) && absent(".agent/board")
}

// saveNewColumns writes a new board's columns to its file. It needs mu.
func (b *Board) saveNewColumns() error {
	if !b.isNew() {
		return nil
	}
	defer b.refresh()
	return b.folder.SaveConfig(b.current, board.Config{Columns: newColumns}, nil)
}
