package kanban

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
)

const maxNote = 64 << 10

// Refusal is the error for a move that a column's conditions do not allow.
type Refusal struct{ api.Move }

func (r *Refusal) Error() string { return r.Reason }

// Unwrap gives the refusal its code.
func (r *Refusal) Unwrap() error { return &api.Error{Code: api.CodeRefused, Message: r.Reason} }

// Update is what an agent may do to a card. All of it happens, or none.
type Update struct {
	Column string
	// Body replaces the description, and leaves the questions and answers.
	Title, Body, Priority *string
	Labels, DependsOn     *[]string
	Parent                *string
	Note, Question        string
	// Claim is refused if another holds the card. An empty one releases the actor's own claim.
	Claim *string
	// Revision, if set, is that of the card that the update was written against.
	Revision string
}

// Update changes a card without the power to override. A move that the column refuses is a *Refusal.
func (b *Board) Update(ctx context.Context, actor Actor, key string, update Update) (api.Card, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	to, judged, err := b.judge(ctx, actor, func() (destination, error) { return b.destinationOf(key, update.Column) })
	if err != nil {
		return api.Card{}, err
	}
	card := to.card
	if update.Revision != "" && update.Revision != card.Revision() {
		return api.Card{}, api.Errorf(api.CodeConflict, "%s changed since that revision. Read it again, then update it.", card.Key)
	}
	edit := board.Edit{Title: update.Title, Body: update.Body, Priority: update.Priority, Labels: update.Labels, Question: update.Question}
	edit.DependsOn, edit.Parent = update.DependsOn, update.Parent
	edit.Assignee, err = b.assigneeAfter(actor, card, update.Claim)
	if err != nil {
		return api.Card{}, err
	}
	events, err := describe(actor, card, edit, update.Note)
	switch {
	case err != nil:
		return api.Card{}, err
	case update.Column == "" && update.Claim != nil && strings.TrimSpace(*update.Claim) != "":
		return b.claim(ctx, actor, card, edit, events)
	case !to.entering():
		return b.saved(card.Key, b.folder.Update(card, edit, events...))
	case !judged.Moved:
		return api.Card{}, &Refusal{judged.Move}
	}
	for _, placed := range b.current.Append(card, to.column.Name) {
		edit.Order = &placed.Order
	}
	return b.saved(card.Key, b.enter(actor, card, judged, edit, events))
}

// saved gives a card as it is after a write. It needs mu.
func (b *Board) saved(key string, err error) (api.Card, error) {
	before := b.current
	card, findErr := b.find(key)
	if err = cmp.Or(err, findErr); err != nil {
		return api.Card{}, err
	}
	if b.current == before {
		b.changed(api.TopicBoard) // Only its history changed.
	}
	return b.show(card)[0], nil
}

// describe gives the lines of history for an edit.
func describe(actor Actor, card *board.Card, edit board.Edit, note string) (events []board.Event, err error) {
	add := func(kind api.TimelineKind, summary string) {
		events = append(events, board.Event{Kind: kind, Actor: actor.signature(), Summary: summary})
	}
	if len(note) > maxNote {
		return nil, api.Errorf(api.CodeLimit, "A note may have 64 KiB at most. Put the rest in the card's body.")
	}
	if edit.Assignee != nil && *edit.Assignee != card.Assignee {
		if name := strings.TrimSpace(*edit.Assignee); name == "" {
			add(api.TimelineEdited, "Released from "+cmp.Or(card.Assignee, "nobody"))
		} else {
			add(api.TimelineEdited, assignedTo+name)
		}
	}
	var parts []string
	for part, changed := range map[string]bool{
		"title":        edit.Title != nil && *edit.Title != card.Title,
		"body":         edit.Body != nil && *edit.Body != card.Body() && *edit.Body != card.Description(),
		"priority":     edit.Priority != nil && !strings.EqualFold(*edit.Priority, card.Priority),
		"labels":       edit.Labels != nil && !slices.Equal(*edit.Labels, card.Labels),
		"actions":      edit.Actions != nil && !slices.Equal(*edit.Actions, card.Actions),
		"dependencies": edit.DependsOn != nil && !slices.EqualFunc(*edit.DependsOn, card.DependsOn, strings.EqualFold),
		"parent":       edit.Parent != nil && !strings.EqualFold(*edit.Parent, card.Parent),
	} {
		if changed {
			parts = append(parts, part)
		}
	}
	if slices.Sort(parts); len(parts) > 0 {
		add(api.TimelineEdited, "Edited the "+strings.Join(parts, ", "))
	}
	if strings.TrimSpace(edit.Question) != "" {
		add(api.TimelineEdited, "Asked a question")
	}
	if note = strings.TrimSpace(note); note != "" {
		add(api.TimelineNote, note)
	}
	return events, nil
}

// Edit is the owner's save. Replacing the body takes the revision that it was written against.
func (b *Board) Edit(by api.Actor, input api.EditCardInput) (api.CardDetail, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(input.Card)
	if err != nil {
		return api.CardDetail{}, err
	}
	edit := board.Edit{Title: input.Title, Body: input.Body, Assignee: input.Assignee, Labels: input.Labels, Actions: input.Actions}
	edit.DependsOn, edit.Parent = input.DependsOn, input.Parent
	if input.Revision != card.Revision() && edit != (board.Edit{}) && (input.Revision != "" || input.Body != nil) {
		return api.CardDetail{}, api.Errorf(api.CodeConflict, "%s changed since you opened it, so your edit was not saved. Compare the two and save again.", card.Path)
	}
	events, err := describe(Actor{Who: by}, card, edit, input.Note)
	if err != nil {
		return api.CardDetail{}, err
	}
	if _, err := b.saved(card.Key, b.folder.Update(card, edit, events...)); err != nil {
		return api.CardDetail{}, err
	}
	detail, err := b.detail(card.Key)
	if err != nil {
		// The edit is saved, and must not be reported as refused because the card's runs could not be read.
		slog.Warn("read a card's runs", "card", card.Key, "error", err)
	}
	return detail, nil
}

// Create makes a card. Its column's conditions hold as for a move.
func (b *Board) Create(ctx context.Context, actor Actor, draft board.Draft) (api.Card, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	to, judged, err := b.judge(ctx, actor, func() (destination, error) {
		current, err := b.look()
		if err != nil {
			return destination{}, err
		}
		column, err := board.FindColumn(b.columns(), cmp.Or(draft.Column, current.FirstColumn()))
		return destination{column: column}, err
	})
	if err != nil {
		return api.Card{}, err
	}
	if !judged.Moved {
		return api.Card{}, &Refusal{judged.Move}
	}
	draft.Column = to.column.Name
	// A new card must not inherit the records of an earlier one.
	card, err := b.folder.Compose(b.current, draft, func(id string) bool {
		used, _ := b.DB.CardIDUsed(b.project.Root, id)
		recorded, _ := b.DB.CardHasRecords(b.project.Root, id)
		return used || recorded
	})
	if err != nil {
		return api.Card{}, err
	}
	events := []board.Event{judged.event(api.TimelineCreated, actor, "Created in "+to.column.Name)}
	if strings.TrimSpace(draft.Assignee) != "" {
		events = append(events, board.Event{Kind: api.TimelineEdited, Actor: actor.signature(), Summary: assignedTo + card.Assignee})
	}
	if err := b.saveNewColumns(); err != nil {
		return api.Card{}, err
	}
	// The id is this card's from here on, whichever card had it before.
	delete(b.holders, strings.ToLower(card.ID))
	return b.saved(card.ID, b.withEntry(judged.entry(card.ID, actor), nil, func() error { return b.folder.Add(card, events...) }))
}

// Answer writes the owner's answer under a question.
func (b *Board) Answer(by api.Actor, input api.AnswerQuestionInput) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(input.Card)
	if err != nil {
		return err
	}
	edit := board.Edit{Answer: &board.Answer{Question: input.Question, Text: input.Answer}}
	_, err = b.saved(card.Key, b.folder.Update(card, edit, board.Event{Kind: api.TimelineEdited, Actor: Actor{Who: by}.signature(), Summary: "Answered " + input.Question}))
	return err
}
