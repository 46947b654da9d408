package kanban

import (
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
)

// assignedTo starts the line of history that names a card's new assignee.
const assignedTo = "Assigned to "

// assigneeAfter gives the assignee that an agent's claim leaves, or nil if it stays as it is. It needs mu.
func (b *Board) assigneeAfter(actor Actor, card *board.Card, claim *string) (*string, error) {
	if claim == nil || card.Assignee == "" {
		return claim, nil
	}
	if strings.TrimSpace(*claim) == "" {
		if card.HeldBy(actor.signature()) || b.assigner(card) == actor.signature() {
			return claim, nil
		}
		return nil, api.Errorf(api.CodeConflict, "%s is claimed by %s. Only that agent or the owner can release it.", card.Key, card.Assignee)
	}
	switch {
	case card.HeldBy(*claim):
		return nil, nil
	case b.current.HasDefaultAssignee(card) && b.assigner(card) == "":
		return claim, nil // Every new card has this assignee, so nobody has claimed it.
	}
	return nil, api.Errorf(api.CodeConflict, "%s is already claimed by %s. Pick another card.", card.Key, card.Assignee)
}

// assigner is who gave a card its present assignee, going by its history. An agent
// may claim under any name, so this is how it is known again. It needs mu.
func (b *Board) assigner(card *board.Card) string {
	for _, event := range slices.Backward(b.folder.History(card)) {
		name, assigns := strings.CutPrefix(event.Summary, assignedTo)
		if !assigns || event.Kind != api.TimelineEdited {
			continue
		}
		if card.HeldBy(name) {
			return event.Actor
		}
		break
	}
	return ""
}
