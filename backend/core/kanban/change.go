package kanban

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/store"
)

const maxNote = 64 << 10

// Refusal is the error for a move that a column's conditions do not allow.
type Refusal struct{ api.Move }

func (r *Refusal) Error() string { return r.Reason }

// Unwrap gives the refusal its code.
func (r *Refusal) Unwrap() error { return &api.Error{Code: api.CodeRefused, Message: r.Reason} }

// Update is what an agent may do to a card. All of it happens, or none.
type Update struct {
	Column         string
	Title, Body    *string
	Note, Question string
	// Claim is refused if another holds the card. An empty one releases it.
	Claim *string
	// Revision, if set, is that of the card that the update was written against.
	Revision string
}

// Update changes a card without the power to override. A move that the column refuses is a *Refusal.
func (b *Board) Update(ctx context.Context, actor Actor, key string, update Update) (api.Card, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(key)
	if err != nil {
		return api.Card{}, err
	}
	if update.Revision != "" && update.Revision != card.Revision() {
		return api.Card{}, api.Errorf(api.CodeConflict, "%s changed since that revision. Read it again, then update it.", card.Key)
	}
	edit := board.Edit{Title: update.Title, Body: update.Body, Question: update.Question}
	if claim := update.Claim; claim != nil {
		switch {
		case strings.TrimSpace(*claim) == "" || card.Assignee == "":
			edit.Assignee = claim
		case !card.HeldBy(*claim):
			return api.Card{}, api.Errorf(api.CodeConflict, "%s is already claimed by %s. Pick another card.", card.Key, card.Assignee)
		}
	}
	events, err := describe(actor, card, edit, update.Note)
	if err != nil {
		return api.Card{}, err
	}
	column, err := board.FindColumn(b.columns(), cmp.Or(update.Column, card.Column))
	if err != nil {
		return api.Card{}, err
	}
	if column.Name == card.Column {
		return b.saved(card.Key, b.folder.Update(card, edit, events...))
	}
	judged, err := b.admit(ctx, actor, card.Key, column)
	if err != nil {
		return api.Card{}, err
	}
	for _, placed := range b.current.Append(card, column.Name) {
		edit.Order = &placed.Order
	}
	return b.saved(card.Key, b.enter(actor, card, judged, edit, events))
}

func (b *Board) admit(ctx context.Context, actor Actor, key string, column api.Column) (admission, error) {
	judged, err := b.judge(ctx, actor, key, column)
	if err == nil && !judged.Moved {
		err = &Refusal{judged.Move}
	}
	return judged, err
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
		events = append(events, board.Event{Kind: kind, Actor: actor.Name, Summary: summary})
	}
	if len(note) > maxNote {
		return nil, api.Errorf(api.CodeLimit, "A note may have 64 KiB at most. Put the rest in the card's body.")
	}
	if edit.Assignee != nil && *edit.Assignee != card.Assignee {
		if name := strings.TrimSpace(*edit.Assignee); name == "" {
			add(api.TimelineEdited, "Released from "+cmp.Or(card.Assignee, "nobody"))
		} else {
			add(api.TimelineEdited, "Assigned to "+name)
		}
	}
	var parts []string
	for part, changed := range map[string]bool{
		"title":   edit.Title != nil && *edit.Title != card.Title,
		"body":    edit.Body != nil && *edit.Body != card.Body(),
		"labels":  edit.Labels != nil && !slices.Equal(*edit.Labels, card.Labels),
		"actions": edit.Actions != nil && !slices.Equal(*edit.Actions, card.Actions),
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
func (b *Board) Edit(by string, input api.EditCardInput) (api.CardDetail, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(input.Card)
	if err != nil {
		return api.CardDetail{}, err
	}
	edit := board.Edit{Title: input.Title, Body: input.Body, Assignee: input.Assignee, Labels: input.Labels, Actions: input.Actions}
	if input.Revision != card.Revision() && edit != (board.Edit{}) && (input.Revision != "" || input.Body != nil) {
		return api.CardDetail{}, api.Errorf(api.CodeConflict, "%s changed since you opened it, so your edit was not saved. Compare the two and save again.", card.Path)
	}
	events, err := describe(Actor{Name: by}, card, edit, input.Note)
	if err != nil {
		return api.CardDetail{}, err
	}
	if _, err := b.saved(card.Key, b.folder.Update(card, edit, events...)); err != nil {
		return api.CardDetail{}, err
	}
	return b.detail(card.Key)
}

// Create makes a card. Its column's conditions hold as for a move.
func (b *Board) Create(ctx context.Context, actor Actor, draft board.Draft) (api.Card, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	current := b.refresh()
	column, err := board.FindColumn(b.columns(), cmp.Or(draft.Column, current.FirstColumn()))
	if err != nil {
		return api.Card{}, err
	}
	judged, err := b.admit(ctx, actor, "", column)
	if err != nil {
		return api.Card{}, err
	}
	draft.Column = column.Name
	// A new card must not inherit the runs or the entry of an earlier one.
	used := func(id string) bool {
		used, _ := b.gate.DB.CardIDUsed(b.project.Root, id)
		return used || b.entries[id].ID != ""
	}
	id, err := b.folder.Create(current, draft, used, judged.event(api.TimelineCreated, actor, "Created in "+column.Name))
	if err == nil {
		err = b.putEntry(judged.entry(id, actor), nil)
	}
	return b.saved(id, err)
}

// Answer writes the owner's answer under a question.
func (b *Board) Answer(by string, input api.AnswerQuestionInput) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(input.Card)
	if err != nil {
		return err
	}
	edit := board.Edit{Answer: &board.Answer{Question: input.Question, Text: input.Answer}}
	_, err = b.saved(card.Key, b.folder.Update(card, edit, board.Event{Kind: api.TimelineEdited, Actor: by, Summary: "Answered " + input.Question}))
	return err
}

// Delete removes a card and its history, once the database holds both.
func (b *Board) Delete(key string) (api.Deleted, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(key)
	if err != nil {
		return api.Deleted{}, err
	}
	defer b.refresh()
	undo := rand.Text()
	return api.Deleted{Undo: undo}, b.folder.Delete(card, func(files []board.File) error {
		data, err := api.Marshal(files)
		if err != nil {
			return err
		}
		return b.gate.DB.Decide(func(tx *store.Tx) error { return tx.AddDeletedCard(undo, b.project.Root, card.ID, data) })
	})
}

// Restore undoes a Delete.
func (b *Board) Restore(undo string) (api.Card, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	data, found, err := b.gate.DB.DeletedCard(undo, b.project.Root)
	if err != nil {
		return api.Card{}, err
	}
	var files []board.File
	if !found || api.Unmarshal(data, &files) != nil || len(files) == 0 {
		return api.Card{}, api.Errorf(api.CodeNotFound, "That card is back already, or was deleted too long ago to be restored.")
	}
	if err := b.folder.Restore(files); err != nil {
		return api.Card{}, err
	}
	key, cards := "", b.refresh().Cards
	if i := slices.IndexFunc(cards, func(card *board.Card) bool { return card.Path == files[0].Path }); i >= 0 {
		key = cards[i].Key
	}
	return b.saved(key, b.gate.DB.Write(func(tx *store.Tx) error { return tx.RemoveDeletedCard(undo) }))
}
