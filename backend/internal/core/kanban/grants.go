package kanban

import (
	"slices"

	"runboard/backend/api"
	"runboard/backend/board"
)

// endGrants takes back what the owner allowed for cards that are now done or gone. It needs mu.
func (b *Board) endGrants() {
	b.project.EndCardGrants(func(id string) bool {
		return slices.ContainsFunc(b.current.Cards, func(card *board.Card) bool {
			return card.ID == id && !slices.ContainsFunc(b.current.Columns, func(column api.Column) bool {
				return column.Done && sameColumn(column.Name, card.Column)
			})
		})
	})
}
