package kanban

import (
	"context"

	"runboard/backend/api"
)

// Checks gives every chip of the board.
func (b *Board) Checks(ctx context.Context) (api.Checks, error) {
	b.mu.Lock()
	current := b.refresh()
	b.mu.Unlock()
	checker, err := b.Proof.Now(ctx, b.project)
	if err != nil {
		return api.Checks{}, err
	}
	ownRoots := map[string]string{}
	for _, card := range current.Cards {
		if root := b.RootFor(b.project, card.Key); root != b.project.Root {
			ownRoots[card.Key] = root
		}
	}
	chips, err := checker.Chips(ownRoots, func(named string) string {
		card, err := current.Find(named)
		if err != nil {
			return ""
		}
		return card.Key
	})
	b.markBorrowed(ctx, chips)
	return chips, err
}
