package kanban

import (
	"runboard/backend/board"
	"runboard/backend/internal/core/feed"
)

// tellProgress tells of the cards on which work began or ended between two boards, whether through the app or in a file. It needs mu.
func (b *Board) tellProgress(before, now *board.Board) {
	type standing struct{ taken, done bool }
	standingOf := func(on *board.Board, card *board.Card) standing {
		done := on.IsDone(card)
		// Backlog.md can give every new card an assignee, which is no claim.
		return standing{taken: card.Assignee != "" && !done && !on.HasDefaultAssignee(card), done: done}
	}
	earlier := make(map[string]standing, len(before.Cards))
	for _, card := range before.Cards {
		earlier[card.Key] = standingOf(before, card)
	}
	event := feed.CardsProgressed{Project: b.project}
	for _, card := range now.Cards {
		was, existed := earlier[card.Key]
		switch is := standingOf(now, card); {
		case is.taken && !was.taken:
			event.Taken = append(event.Taken, card.Key)
		case is.done && existed && !was.done:
			event.Finished = append(event.Finished, card.Key)
		}
	}
	if len(event.Taken)+len(event.Finished) > 0 {
		b.Feeds.CardsProgressed.Publish(event)
	}
}
