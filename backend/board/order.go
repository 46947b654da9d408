package board

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"runboard/backend/api"
)

const (
	// step leaves room for later cards to go between without renumbering.
	step = 1000
	// maxOrder keeps whole numbers exact.
	maxOrder = 1 << 50
)

func compareOrder(a, b *Card) int {
	switch {
	case a.Archived() != b.Archived():
		return later(a.Archived())
	case a.ordered != b.ordered:
		return later(b.ordered)
	case a.order != b.order:
		return cmp.Compare(a.order, b.order)
	}
	return compareAge(a, b)
}

// compareAge sorts the cards that have no order, or the same one.
func compareAge(a, b *Card) int {
	return cmp.Or(strings.Compare(a.Created, b.Created), strings.Compare(a.Path, b.Path))
}

func later(is bool) int {
	if is {
		return 1
	}
	return -1
}

// Placement is a new order for a card.
type Placement struct {
	Card  *Card
	Order float64
}

// neighbours are the cards of a column that a move of card may renumber.
func (b *Board) neighbours(card *Card, column string) []*Card {
	return slices.DeleteFunc(slices.Clone(b.In(column)), func(c *Card) bool { return c.Path == card.Path || c.ReadOnly })
}

// lastOrder puts a card after those of a column that have an order.
func (b *Board) lastOrder(card *Card, column string) float64 {
	last := 0.0
	for _, other := range b.In(column) {
		if other.ordered && other.Path != card.Path {
			last = max(last, math.Floor(other.order))
		}
	}
	return min(last+step, maxOrder-1)
}

// Append puts a card at the end of a column as far as that can be done without touching another.
func (b *Board) Append(card *Card, column string) []Placement {
	if others := b.neighbours(card, column); len(others) == 0 || compareOrder(others[len(others)-1], card) < 0 {
		return nil
	}
	return []Placement{{card, b.lastOrder(card, column)}}
}

// gap gives the neighbours in a column, and the index among them at which card is to go.
func (b *Board) gap(card *Card, column string, before *Card) (others []*Card, at int) {
	others = b.neighbours(card, column)
	if before == nil {
		return others, len(others)
	}
	at, _ = slices.BinarySearchFunc(others, before, compareOrder)
	return others, at
}

// FitsByAge reports whether a card would land before another, or last if that is
// nil, by losing its order. Place would have to number the cards above it.
func (b *Board) FitsByAge(card *Card, column string, before *Card) bool {
	others, at := b.gap(card, column, before)
	return card.ordered && before != card && at > 0 && !others[at-1].ordered && compareAge(others[at-1], card) < 0 &&
		(at == len(others) || compareAge(card, others[at]) < 0)
}

// Place puts a card before another, or last if that is nil, by giving new
// orders to as few cards as it can: none if it sorts there already, and one
// unless its neighbours leave no room or have no order.
func (b *Board) Place(card *Card, column string, before *Card) []Placement {
	if before == card {
		return nil
	}
	others, at := b.gap(card, column, before)
	if (at == 0 || compareOrder(others[at-1], card) < 0) && (at == len(others) || compareOrder(card, others[at]) < 0) {
		return nil
	}
	row := slices.Insert(others, at, card)
	first := at
	for first > 0 && !row[first-1].ordered {
		first--
	}
	positive := b.Format == api.FormatBacklog
	// A card without an order that is older than those after it can stay without one.
	if !card.ordered && first < at && (at+1 == len(row) || compareAge(card, row[at+1]) < 0) {
		if placements := spread(row, first, at, positive); placements != nil {
			return placements
		}
	}
	// The cards from first to at must be numbered. Take in more on one side until there is room.
	for extra := range len(row) {
		for _, window := range [][2]int{{first, at + 1 + extra}, {first - extra, at + 1}} {
			if window[0] >= 0 && window[1] <= len(row) {
				if placements := spread(row, window[0], window[1], positive); placements != nil {
					return placements
				}
			}
		}
	}
	return spread(row, 0, len(row), positive)
}

// spread numbers row[from:to] evenly between its neighbours, or gives nil if there is no room.
func spread(row []*Card, from, to int, positive bool) []Placement {
	count := float64(to - from)
	fractions := row[from].isYAML() && to-from == 1
	hasLow, hasHigh := from > 0, to < len(row) && row[to].ordered
	var low, high float64
	if hasLow {
		low = row[from-1].order
	}
	if high = low + (count+1)*step; hasHigh {
		high = row[to].order
	}
	// Backlog.md refuses an ordinal below zero; the other formats take any integer.
	if !hasLow && high <= count && !positive && !fractions {
		low = high - count - 1
	}
	gap := (high - low) / (count + 1)
	if high >= maxOrder || low <= -maxOrder || gap < 1 && (!fractions || gap < 1e-6) {
		return nil
	}
	placements := make([]Placement, 0, to-from)
	for i, card := range row[from:to] {
		order := low + gap*float64(i+1)
		if !fractions {
			order = math.Floor(order)
		}
		if order <= low || order >= high {
			return nil
		}
		if !card.ordered || card.order != order {
			placements = append(placements, Placement{card, order})
		}
	}
	return placements
}
