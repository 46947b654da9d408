package handoff

import (
	"log/slog"
	"slices"

	"runboard/backend/api"
	"runboard/backend/store"
)

// claim notes the hand-off on the card, and assigns it unless a person or an outside agent holds it.
func (c *conversation) claim() {
	board, card, err := c.Boards.Card(c.project, c.caller.Card)
	if err != nil {
		return
	}
	edit := api.EditCardInput{Card: card.Key, Note: "Handed to " + c.caller.Name}
	earlier, _ := c.DB.Conversations(c.project.Root, card.Key)
	if card.Assignee == "" || slices.ContainsFunc(earlier, func(e store.Conversation) bool { return e.Agent == card.Assignee }) {
		edit.Assignee = &c.caller.Name
	}
	if _, err := board.Edit(c.startedBy, edit); err != nil {
		slog.Warn("note a hand-off on its card", "error", err)
	}
}
