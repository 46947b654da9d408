package kanban

import (
	"crypto/rand"
	"reflect"
	"slices"
	"sync"

	"runboard/backend/api"
)

// keptEditions is enough for the window and a browser to be at different ones.
const keptEditions = 4

// edition is the cards as some screen has them.
type edition struct {
	id    string
	cards []api.Card
}

// editions let a screen read what changed, where a large board read whole would stall it.
type editions struct {
	mu   sync.Mutex
	sent []edition // the one used last comes last
}

// Changes gives the board, leaving out the cards that an earlier edition has.
func (b *Board) Changes(since string) api.BoardChanges { return b.editions.diff(since, b.Get()) }

func (e *editions) diff(since string, now api.Board) api.BoardChanges {
	e.mu.Lock()
	defer e.mu.Unlock()
	var before []api.Card
	if i := slices.IndexFunc(e.sent, func(sent edition) bool { return sent.id == since }); i >= 0 {
		before = e.sent[i].cards
		e.sent = slices.Delete(e.sent, i, i+1) // Its screen moves on. If the answer is lost, the next is whole.
	} else if len(e.sent) == keptEditions {
		e.sent = slices.Delete(e.sent, 0, 1)
	}
	changes := api.BoardChanges{Edition: rand.Text(), Board: now}
	e.sent = append(e.sent, edition{changes.Edition, now.Cards})
	changes.Board.Cards, changes.Stretches = stretches(before, now.Cards)
	return changes
}

func stretches(before, now []api.Card) (fresh []api.Card, parts []api.Stretch) {
	places := make(map[string]int, len(before))
	for i, card := range before {
		places[card.Key] = i
	}
	for i, card := range now {
		from, kept := places[card.Key]
		if kept = kept && reflect.DeepEqual(&before[from], &now[i]); !kept {
			from, fresh = len(fresh), append(fresh, card)
		}
		if last := len(parts) - 1; last >= 0 && parts[last].Kept == kept && parts[last].To == from {
			parts[last].To++
		} else {
			parts = append(parts, api.Stretch{Kept: kept, From: from, To: from + 1})
		}
	}
	return fresh, parts
}
