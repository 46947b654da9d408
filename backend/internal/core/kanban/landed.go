package kanban

import (
	"context"
	"fmt"
	"slices"

	"runboard/backend/api"
	"runboard/backend/board"
)

// For a card with a worktree, the column of finished work means that this work has landed, and the
// proof is that of the landing. Passes in the worktree alone say nothing of the branch.

// Work is how the work in a card's worktree stands to its branch.
type Work struct {
	// Untouched is set for a card that has never landed, and has no change of its own.
	Untouched bool
	// Landed is set if all of the work has landed. Landing is nil if that was before landings were recorded.
	Landed  bool
	Landing *api.Landing
}

// Required names the checks that any column requires. A board may put its checks on a column before the last, such as Review.
func (b *Board) Required() (actions []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refresh()
	for _, column := range b.columns() {
		for _, action := range column.Requires {
			if !slices.Contains(actions, action) {
				actions = append(actions, action)
			}
		}
	}
	return actions
}

// MissingAnywhere gives those of the Required checks that a card has no fresh pass of.
func (b *Board) MissingAnywhere(ctx context.Context, key string) ([]api.Check, error) {
	found, err := b.gather(ctx, key, b.RootFor(b.project, key), b.Required())
	return found.missing, err
}

// hasWorktree is false for every card of boards that know nothing of landings.
func (b *Board) hasWorktree(key string) bool {
	return b.WorkOf != nil && b.RootFor(b.project, key) != b.project.Root
}

// gatherFor gives the evidence that a column asks of a card. It may run git, so mu must not be held.
func (b *Board) gatherFor(ctx context.Context, key, root string, column api.Column) (evidence, error) {
	if !column.Done || !b.hasWorktree(key) {
		return b.gather(ctx, key, root, column.Requires)
	}
	work, err := b.WorkOf(ctx, b.project, key)
	gathered := evidence{key: key, root: root, actions: column.Requires}
	switch {
	case err != nil:
	case work.Untouched:
		gathered.unlanded = fmt.Sprintf("%s takes a card with a worktree once its work has landed, and this one has no change of its own.", column.Name)
	case !work.Landed:
		gathered.unlanded = fmt.Sprintf("%s takes a card with a worktree once its work has landed. The owner lands it.", column.Name)
	case work.Landing == nil:
		return b.gather(ctx, key, root, column.Requires)
	default:
		gathered.proofs, gathered.overridden = work.Landing.Proofs, work.Landing.Override
	}
	return gathered, err
}

// Finish puts a card whose work has landed in the column of finished work, with a note. A card that is there
// already enters it anew, so that its proof is that of this landing. If the column refuses it, only the note is left.
func (b *Board) Finish(ctx context.Context, actor Actor, key, note string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var already bool
	to, judged, err := b.judge(ctx, actor, func() (destination, error) {
		var done string
		for _, column := range b.columns() {
			if column.Done {
				done = column.Name
			}
		}
		to, err := b.destinationOf(key, done)
		if err == nil && done != "" {
			already, to.anew = !to.entering(), true
		}
		if already {
			to.column.Limit = 0 // The card has its place.
		}
		return to, err
	})
	if err != nil {
		return err
	}
	events, err := describe(actor, to.card, board.Edit{}, note)
	switch {
	case err != nil:
		return err
	case !judged.Moved || !to.anew || already && len(to.column.Requires) == 0:
		err = b.folder.Update(to.card, board.Edit{}, events...)
	case already:
		err = b.enter(actor, to.card, judged, board.Edit{}, events)
	default:
		var edit board.Edit
		for _, placed := range b.current.Append(to.card, to.column.Name) {
			edit.Order = &placed.Order
		}
		err = b.enter(actor, to.card, judged, edit, events)
	}
	_, err = b.saved(to.card.Key, err)
	return err
}

// withoutUnlandedProof keeps a card from reading as proven while its worktree holds work that has not landed. It needs mu.
func (b *Board) withoutUnlandedProof(key string, column api.Column, entry *api.Entry) *api.Entry {
	switch {
	case entry == nil || entry.State != api.EntryProven || !b.hasWorktree(key) || b.WorktreeOf == nil || b.WorktreeOf(b.project, key).Merged:
		return entry
	case column.Done:
		return &api.Entry{State: api.EntryUnproven}
	}
	return nil
}

// markBorrowed marks the passes of cards that have a worktree but no change of their own.
func (b *Board) markBorrowed(ctx context.Context, chips api.Checks) {
	for key, own := range chips.Cards {
		var passed []string
		for name, chip := range own {
			if chip.State == api.CheckPassed {
				passed = append(passed, name)
			}
		}
		// Looking at a card that has landed also notices new work in it.
		if !b.hasWorktree(key) || len(passed) == 0 && (b.WorktreeOf == nil || !b.WorktreeOf(b.project, key).Merged) {
			continue
		}
		work, _ := b.WorkOf(ctx, b.project, key) // A worktree that git cannot read keeps its chips as they are.
		for _, name := range passed {
			chip := own[name]
			chip.Borrowed = work.Untouched
			own[name] = chip
		}
	}
}
