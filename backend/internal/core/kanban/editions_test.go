package kanban

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"runboard/backend/api"
)

func rebuild(before []api.Card, changes api.BoardChanges) (cards []api.Card) {
	for _, part := range changes.Stretches {
		source := changes.Board.Cards
		if part.Kept {
			source = before
		}
		cards = append(cards, source[part.From:part.To]...)
	}
	return cards
}

func TestEveryScreenRebuildsTheBoardFromItsChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sent editions
	screens := make([]edition, keptEditions+2)
	cards := []api.Card{{Key: "first"}}
	for step := range 2000 {
		cards = slices.Clone(cards)
		at, to := random.IntN(len(cards)), random.IntN(len(cards))
		switch card := cards[at]; random.IntN(5) {
		case 0:
			cards[at].Labels = []string{fmt.Sprint(step)}
		case 1:
			cards = slices.Insert(slices.Delete(cards, at, at+1), to, card)
		case 2:
			cards = slices.Delete(cards, at, at+min(1, len(cards)-1))
		default:
			cards = slices.Insert(cards, at, api.Card{Key: fmt.Sprint(step)})
		}
		screen := &screens[random.IntN(len(screens))]
		changes := sent.diff(screen.id, api.Board{Cards: cards})
		if got := rebuild(screen.cards, changes); !reflect.DeepEqual(got, cards) {
			t.Fatalf("step %d: got %v, want %v", step, got, cards)
		}
		if lost := random.IntN(10) == 0; !lost {
			*screen = edition{changes.Edition, cards}
		}
	}
}

func TestOnlyTheChangedCardIsSent(t *testing.T) {
	var sent editions
	first := sent.diff("", api.Board{Cards: []api.Card{{Key: "a"}, {Key: "b"}, {Key: "c"}, {Key: "d"}}})
	moved := api.Card{Key: "a", Column: "Done"}
	next := sent.diff(first.Edition, api.Board{Cards: []api.Card{{Key: "b"}, {Key: "c"}, {Key: "d"}, moved}})
	want := []api.Stretch{{Kept: true, From: 1, To: 4}, {From: 0, To: 1}}
	if !reflect.DeepEqual(next.Board.Cards, []api.Card{moved}) || !slices.Equal(next.Stretches, want) {
		t.Fatalf("got %+v", next)
	}
}
