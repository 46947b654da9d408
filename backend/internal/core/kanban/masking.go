package kanban

import (
	"slices"
	"strings"

	"runboard/backend/board"
	"runboard/backend/secrets"
)

// maskingFolder is the board's folder, with known secrets masked in all the text
// that is written to it. Cards and their history are committed, so a token in a
// note would be published. Ids and the names of columns are left as they are.
type maskingFolder struct {
	*board.Folder
	// masker may be nil.
	masker *secrets.Masker
}

// Compose masks the draft first, so that no secret gets into the file's name either.
func (f maskingFolder) Compose(b *board.Board, draft board.Draft, used func(id string) bool) (*board.Card, error) {
	draft.Title, draft.Body, draft.Labels = f.mask(draft.Title), f.mask(draft.Body), f.maskEach(draft.Labels)
	draft.Actions, draft.Assignee, draft.Priority = f.maskEach(draft.Actions), f.maskItem(draft.Assignee), f.mask(draft.Priority)
	return f.Folder.Compose(b, draft, used)
}

// Add takes a card that Compose has masked.
func (f maskingFolder) Add(card *board.Card, events ...board.Event) error {
	return f.Folder.Add(card, f.maskEvents(events)...)
}

// Update leaves the caller's edit and events unchanged.
func (f maskingFolder) Update(card *board.Card, edit board.Edit, events ...board.Event) error {
	edit.Title, edit.Body, edit.Assignee = ifSet(edit.Title, f.mask), ifSet(edit.Body, f.mask), ifSet(edit.Assignee, f.maskItem)
	edit.Labels, edit.Actions = ifSet(edit.Labels, f.maskEach), ifSet(edit.Actions, f.maskEach)
	edit.Question, edit.Priority = f.mask(edit.Question), ifSet(edit.Priority, f.mask)
	edit.Answer = ifSet(edit.Answer, func(answer board.Answer) board.Answer {
		answer.Text = f.mask(answer.Text)
		return answer
	})
	return f.Folder.Update(card, edit, f.maskEvents(events)...)
}

func (f maskingFolder) maskEvents(events []board.Event) []board.Event {
	events = slices.Clone(events)
	for i, event := range events {
		events[i].Actor, events[i].Summary = f.mask(event.Actor), f.mask(event.Summary)
	}
	return events
}

func (f maskingFolder) mask(text string) string {
	if f.masker == nil || text == "" {
		return text
	}
	f.masker.CatchUp()
	return f.masker.String(text)
}

// maskItem masks a label or a name. Those stand in lists, where square brackets would not read back.
func (f maskingFolder) maskItem(text string) string {
	masked := f.mask(text)
	if masked == text {
		return text
	}
	return strings.ReplaceAll(masked, secrets.Mask, "(secret)")
}

func (f maskingFolder) maskEach(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = f.maskItem(text)
	}
	return texts
}

// ifSet passes an optional field of an edit through change.
func ifSet[T any](field *T, change func(T) T) *T {
	if field == nil {
		return nil
	}
	return new(change(*field))
}
