package kanban

import (
	"context"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/internal/core/proof"
)

const timelineRuns = 100

// Get gives the whole board.
func (b *Board) Get() api.Board {
	b.mu.Lock()
	defer b.mu.Unlock()
	current := b.refresh()
	return api.Board{
		Format: current.Format, Columns: b.columns(), Cards: b.show(current.Cards...),
		Actions: current.Config.Actions, Problems: current.Problems,
	}
}

// Search gives the keys of the cards that hold every word.
func (b *Board) Search(query string) (keys []string) {
	b.mu.Lock()
	current := b.refresh()
	b.mu.Unlock()
	for _, card := range current.Search(query) {
		keys = append(keys, card.Key)
	}
	return keys
}

// Page is a part of the cards that match.
type Page struct {
	Columns []api.Column
	Cards   []api.Card
	Total   int
}

// Filter picks cards. A field that is empty lets every card through.
type Filter struct {
	Column, Assignee, Priority string
	// A card must hold every word of Query, and have every one of Labels.
	Query  string
	Labels []string
	// Ready keeps only the cards that are not done, and whose dependencies are met.
	Ready bool
}

func (f Filter) passes(card *board.Card) bool {
	for _, wanted := range f.Labels {
		if !slices.ContainsFunc(card.Labels, func(label string) bool { return strings.EqualFold(label, wanted) }) {
			return false
		}
	}
	return (f.Column == "" || card.Column == f.Column) && (f.Assignee == "" || card.HeldBy(f.Assignee)) &&
		(f.Priority == "" || strings.EqualFold(card.Priority, f.Priority))
}

// List pages the cards of a column, or of all, that hold every word of query.
func (b *Board) List(column, query string, offset, limit int) (Page, error) {
	return b.ListBy(Filter{Column: column, Query: query}, offset, limit)
}

// ListBy pages the cards that pass a filter.
func (b *Board) ListBy(filter Filter, offset, limit int) (Page, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	current, err := b.look()
	if err != nil {
		return Page{}, err
	}
	columns := b.columns()
	if filter.Column != "" {
		only, err := board.FindColumn(columns, filter.Column)
		if err != nil {
			return Page{}, err
		}
		filter.Column = only.Name
	}
	dependencies := b.judgeDependencies()
	cards := slices.DeleteFunc(slices.Clone(current.Search(filter.Query)), func(card *board.Card) bool {
		return !filter.passes(card) || filter.Ready && !dependencies.ready(card)
	})
	rest := cards[min(offset, len(cards)):]
	return Page{columns, b.show(rest[:min(limit, len(rest))]...), len(cards)}, nil
}

// Card gives a whole card.
func (b *Board) Card(key string) (api.CardDetail, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refresh()
	return b.detail(key)
}

// detail needs mu.
func (b *Board) detail(key string) (api.CardDetail, error) {
	if err := b.folder.CheckRoot(); err != nil {
		return api.CardDetail{}, err
	}
	card, err := b.current.Find(key)
	if err != nil {
		return api.CardDetail{}, err
	}
	detail := api.CardDetail{Card: b.show(card)[0], Body: card.Body(), Revision: card.Revision(), Questions: card.Questions}
	if description := card.Description(); description != detail.Body {
		detail.Description = &description
	}
	for _, event := range slices.Backward(b.folder.History(card)) {
		detail.Timeline = append(detail.Timeline, api.TimelineEntry{At: event.At, Kind: event.Kind, Actor: event.Actor, Summary: event.Summary})
	}
	runs, err := b.DB.CardRuns(b.project.Root, card.Key, timelineRuns)
	for _, run := range runs {
		detail.Timeline = append(detail.Timeline, api.TimelineEntry{At: run.CreatedAt, Kind: api.TimelineRun, Actor: run.Client, Summary: run.Command, Run: &run.Run})
	}
	slices.SortStableFunc(detail.Timeline, func(x, y api.TimelineEntry) int { return y.At.Compare(x.At) })
	return detail, err
}

// Briefing is all that an agent needs to take a card over.
type Briefing struct {
	api.CardDetail
	// Checks are those of the board, of the card, and that any column requires.
	Checks      []api.Check
	LastFailure *proof.Failure
}

// Brief reads a card with its checks and its last failure.
func (b *Board) Brief(ctx context.Context, actor Actor, key string) (Briefing, error) {
	b.mu.Lock()
	names := slices.Clone(b.refresh().Config.Actions)
	detail, err := b.detail(key)
	names = append(names, detail.Card.Actions...)
	for _, column := range b.columns() {
		names = append(names, column.Requires...)
	}
	b.mu.Unlock()
	briefing := Briefing{CardDetail: detail}
	if err != nil {
		return briefing, err
	}
	var runs []api.Run
	for _, entry := range detail.Timeline {
		if entry.Run != nil {
			runs = append(runs, *entry.Run)
		}
	}
	checker, err := b.Proof.Now(ctx, b.project)
	if err != nil {
		return briefing, err
	}
	root := b.rootOf(detail.Card.Key, actor)
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		chip, _, err := checker.Check(name, detail.Card.Key, root)
		if err != nil {
			return briefing, err
		}
		briefing.Checks = append(briefing.Checks, chip)
	}
	briefing.LastFailure, err = checker.LastFailure(detail.Card.Key, root, names, runs)
	return briefing, err
}

func (b *Board) questions(of *board.Board) (open []api.OpenQuestion) {
	for _, card := range of.Cards {
		for _, question := range card.Questions {
			if question.Open && !card.Archived() {
				open = append(open, api.OpenQuestion{Project: b.project.Root, Card: card.Card, Question: question})
			}
		}
	}
	return open
}

// Questions are those that wait for the owner in all open projects, oldest first.
func (k *Kanban) Questions() (open []api.OpenQuestion) {
	for _, project := range k.Projects.Projects() {
		if b, err := k.Of(project); err == nil {
			b.mu.Lock()
			open = append(open, b.questions(b.refresh())...)
			b.mu.Unlock()
		}
	}
	slices.SortStableFunc(open, func(x, y api.OpenQuestion) int { return strings.Compare(x.Question.Asked, y.Question.Asked) })
	return open
}
