// Package board reads and edits the cards of a project where they are, in the
// iKanban, Speccify and Backlog.md formats.
//
// Every card is shown, however damaged. An edit changes only the lines that it
// must, is refused if the file changed since it was read, and never follows a
// link out of the project. The package does not judge moves.
package board

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"runboard/backend/api"
)

// Board is a project's cards at one moment. It never changes.
type Board struct {
	// Format is that of most cards, and of new ones.
	Format api.BoardFormat
	// Columns have the conditions that the file proposes, accepted or not.
	Columns []api.Column
	// Cards are sorted by column, then by their order in it.
	Cards    []*Card
	Config   Config
	Problems []api.Problem

	layout layout
	byKey  map[string]*Card
	// tasks gives the answer of indexTasks, which few boards ever need.
	tasks func() map[string]*Card
}

// Load reads what a listing needs: the cards' front matter and titles.
func Load(root string) *Board {
	folder := Open(root)
	folder.brief = true
	return folder.Refresh()
}

func arrange(files []*Card, l layout, config Config, problems []api.Problem, pickHolder func([]*Card) *Card) *Board {
	b := &Board{Config: config, Problems: problems, layout: l, Cards: make([]*Card, len(files))}
	copies := make([]Card, len(files))
	counts := map[api.BoardFormat]int{}
	stations := map[string]int{}
	for i, file := range files {
		copies[i] = *file
		b.Cards[i] = &copies[i]
		counts[file.Format]++
		stations[file.Column] = 0
	}
	b.Format = l.mainFormat(counts)
	b.Columns = b.columnsFor(counts, stations)
	for station := range stations {
		if stations[station] = indexOf(b.Columns, station); stations[station] < 0 {
			stations[station] = indexOf(b.Columns, b.FirstColumn())
		}
	}
	for _, card := range b.Cards {
		card.column = stations[card.Column]
		card.Column = b.Columns[card.column].Name
	}
	b.assignKeys(pickHolder)
	slices.SortFunc(b.Cards, func(x, y *Card) int {
		if x.column != y.column {
			return x.column - y.column
		}
		return compareOrder(x, y)
	})
	b.tasks = sync.OnceValue(b.indexTasks)
	b.link()
	return b
}

// assignKeys gives each id to at most one card as its key. The other cards with that id get their SpareKey.
func (b *Board) assignKeys(pickHolder func([]*Card) *Card) {
	byID := make(map[string][]*Card, len(b.Cards))
	for _, card := range b.Cards {
		id := strings.ToLower(card.ID)
		if sharing := byID[id]; len(sharing) > 0 && card.namedAfterID() && !sharing[0].namedAfterID() {
			byID[id] = slices.Insert(sharing, 0, card)
		} else {
			byID[id] = append(sharing, card)
		}
	}
	b.byKey = make(map[string]*Card, len(b.Cards))
	for _, sharing := range byID {
		holder := sharing[0]
		if pickHolder != nil {
			holder = pickHolder(sharing)
		}
		for i, card := range sharing {
			if card != holder {
				card.Key = card.SpareKey()
			}
			card.twin = card != cmp.Or(holder, sharing[0])
			b.byKey[strings.ToLower(card.Key)] = card
			if len(sharing) > 1 {
				card.remark(fmt.Sprintf("Its id is also that of %s. Give one of them another.", sharing[(i+1)%len(sharing)].Path))
			}
		}
	}
}

// SpareKey is the card's key for as long as its id names another card.
func (c *Card) SpareKey() string {
	sum := sha256.Sum256([]byte(c.Path))
	return fmt.Sprintf("%s~%x", c.ID, sum[:4])
}

func (c *Card) namedAfterID() bool { return strings.EqualFold(c.stem(), c.ID) }

// stem is the id that the card's place on disk suggests.
func (c *Card) stem() string {
	if c.Format == api.FormatSpeccify {
		return path.Base(path.Dir(c.Path))
	}
	name := strings.TrimSuffix(path.Base(c.Path), path.Ext(c.Path))
	if c.Format == api.FormatBacklog {
		id, _, _ := strings.Cut(name, " - ")
		return cmp.Or(id, name)
	}
	return name
}

// Find gives the card with that key or id, in any case.
func (b *Board) Find(key string) (*Card, error) {
	if card := b.byKey[strings.ToLower(strings.TrimSpace(key))]; card != nil {
		return card, nil
	}
	for _, card := range b.Cards {
		if strings.EqualFold(card.ID, strings.TrimSpace(key)) {
			return nil, api.Errorf(api.CodeNotFound, "The card that was %s is gone. “%s” has that id too, but is another card. Name it as %s.", card.ID, card.Title, card.Key)
		}
	}
	return nil, api.Errorf(api.CodeNotFound, "There is no card %.80q. List the cards to see their ids.", key)
}

// In gives the cards of a column, in order.
func (b *Board) In(column string) []*Card {
	index := indexOf(b.Columns, column)
	first := func(column int) int {
		at, _ := slices.BinarySearchFunc(b.Cards, column, func(c *Card, column int) int { return c.column - column })
		return at
	}
	return b.Cards[first(index):first(index+1)]
}

// Search gives the cards whose id, title, labels, assignee or body hold every word of query.
func (b *Board) Search(query string) []*Card {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return b.Cards
	}
	var found []*Card
	for _, card := range b.Cards {
		text := card.searchable()
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, card)
		}
	}
	return found
}
