package board

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// column makes a board whose cards, c0 and on, have these orders.
func column(at place, orders ...string) *Board {
	var cards []*Card
	for i, order := range orders {
		at.path = fmt.Sprintf("c%03d.md", i)
		cards = append(cards, parseCard(at, fmt.Sprintf("---\nid: c%d\norder: %s\nordinal: %[2]s\n---\n", i, order), true))
	}
	return arrange(cards, layout{backlogs: []backlog{{statuses: []string{"To Do"}}}}, Config{}, nil, nil)
}

func TestPlaceRenumbersTheFewest(t *testing.T) {
	for _, c := range []struct {
		place        int
		orders       []string
		card, before string
		want         string
	}{
		{0, []string{"10", "20", "30"}, "c2", "c1", "c2=15 "},
		{0, []string{"10", "20", "30"}, "c1", "c2", ""},
		{0, []string{"1", "2", "3"}, "c2", "c0", "c2=0 "},
		{0, []string{"1", "2", "3"}, "c0", "", "c0=1003 "},
		{0, []string{"1", "2", "3", "4", "5", "6"}, "c5", "c1", "c0=0 c5=1 "},
		{0, []string{"1", "2", "3", "4", "5", "6"}, "c0", "c5", "c0=1005 c5=2005 "},
		{0, []string{"1", "null", "null", "null"}, "c3", "c2", "c1=1001 c3=2001 "},
		{2, []string{"null", "null", "null"}, "c0", "c2", "c1=1000 "},
		{2, []string{"1", "2", "3"}, "c2", "c1", "c2=1.5 "},
		{2, []string{"1", "2", "3"}, "c2", "c0", "c2=0.5 "},
	} {
		b := column(places[c.place], c.orders...)
		got := ""
		for _, placed := range b.Place(b.byKey[c.card], b.FirstColumn(), b.byKey[c.before]) {
			got += fmt.Sprint(placed.Card.ID, "=", placed.Order, " ")
		}
		if got != c.want {
			t.Errorf("%s before %q in %v gives %q, want %q", c.card, c.before, c.orders, got, c.want)
		}
	}
}

func TestPlaceGivesTheOrderAskedFor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		orders := make([]string, 2+random.IntN(8))
		for i := range orders {
			orders[i] = []string{"null", "0", "1", "1", "2", "3", "-4", "2.5", "1000", "1125899906842623"}[random.IntN(10)]
		}
		b := column(places[random.IntN(2)*2], orders...)
		for range 40 {
			card := b.Cards[random.IntN(len(b.Cards))]
			want := slices.DeleteFunc(slices.Clone(b.Cards), func(c *Card) bool { return c == card })
			at := random.IntN(len(want) + 1)
			before := append(slices.Clone(want), nil)[at]
			if b.FitsByAge(card, card.Column, before) {
				card.order, card.ordered = 0, false
			}
			for _, placed := range b.Place(card, card.Column, before) {
				if !card.isYAML() && placed.Order != math.Floor(placed.Order) {
					t.Fatalf("order %v is no integer", placed.Order)
				}
				placed.Card.order, placed.Card.ordered = placed.Order, true
			}
			if slices.SortFunc(b.Cards, compareOrder); !slices.Equal(b.Cards, slices.Insert(want, at, card)) {
				t.Fatalf("%s is not at %d, starting from %v", card.ID, at, orders)
			}
		}
	}
}
