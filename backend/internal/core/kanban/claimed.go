package kanban

import (
	"slices"

	"runboard/backend/api"
	"runboard/backend/board"
)

// ClaimedBy gives the keys of the unfinished cards that an agent holds. isAgent is
// asked about each card's assignee, and about who made the claim.
func (b *Board) ClaimedBy(isAgent func(name string) bool) (keys []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// The board is not read again, since this is asked for every line that an agent runs.
	columns := b.columns()
	claimers := map[*board.Card]string{}
	defer func() { b.claimers = claimers }()
	for _, card := range b.current.Cards {
		if card.Assignee == "" || slices.ContainsFunc(columns, func(column api.Column) bool { return column.Done && column.Name == card.Column }) {
			continue
		}
		claimer, known := b.claimers[card]
		if !known {
			claimer = b.assigner(card)
		}
		claimers[card] = claimer
		if isAgent(card.Assignee) || isAgent(claimer) {
			keys = append(keys, card.Key)
		}
	}
	return keys
}
