package kanban

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/proof"
)

type (
	// Briefing is all that an agent needs to take a card over.
	Briefing = kanban.Briefing
	// Failure is a failed run with the end of its output.
	Failure = proof.Failure
	// Page is a part of the cards that match.
	Page = kanban.Page
	// Refusal is the error for a move that a column's conditions do not allow.
	Refusal = kanban.Refusal
	// Update is what an agent may do to a card. All of it happens, or none.
	Update = kanban.Update
)

// Actor is who changes a card.
type Actor struct {
	Name string
	// Root is the tree that the actor works in. Its checks count for a card that has no worktree of its own.
	Root string
}

func (a Actor) inward() kanban.Actor { return kanban.Actor{Who: actor.Agent(a.Name), Root: a.Root} }

// Board is one project's board. Every method looks at the files as they are then.
type Board struct{ inner *kanban.Board }

// Get gives the whole board.
func (b *Board) Get() api.Board { return b.inner.Get() }

// Changes gives what changed on the board since an earlier answer.
func (b *Board) Changes(since string) api.BoardChanges { return b.inner.Changes(since) }

// Search gives the keys of the cards that hold every word.
func (b *Board) Search(query string) (keys []string) { return b.inner.Search(query) }

// List pages the cards of a column, or of all, that hold every word of query.
func (b *Board) List(column, query string, offset, limit int) (Page, error) {
	return b.inner.List(column, query, offset, limit)
}

// Card gives a whole card.
func (b *Board) Card(key string) (api.CardDetail, error) { return b.inner.Card(key) }

// Brief reads a card with its checks and its last failure.
func (b *Board) Brief(ctx context.Context, actor Actor, key string) (Briefing, error) {
	return b.inner.Brief(ctx, actor.inward(), key)
}

// Checks gives every chip of the board.
func (b *Board) Checks(ctx context.Context) (api.Checks, error) { return b.inner.Checks(ctx) }

// Missing gives the checks that a column requires and that a card has no fresh pass of. An empty column means that of finished work.
func (b *Board) Missing(ctx context.Context, actor Actor, key, column string) ([]api.Check, error) {
	return b.inner.Missing(ctx, actor.inward(), key, column)
}

// Create makes a card. Its column's conditions hold as for a move.
func (b *Board) Create(ctx context.Context, actor Actor, draft board.Draft) (api.Card, error) {
	return b.inner.Create(ctx, actor.inward(), draft)
}

// Update changes a card without the power to override. A move that the column refuses is a *Refusal.
func (b *Board) Update(ctx context.Context, actor Actor, key string, update Update) (api.Card, error) {
	return b.inner.Update(ctx, actor.inward(), key, update)
}

// Edit is the owner's save. Replacing the body takes the revision that it was written against.
func (b *Board) Edit(by string, input api.EditCardInput) (api.CardDetail, error) {
	return b.inner.Edit(actor.Owner(by), input)
}

// Move is the owner's drag. Within a column it only reorders, and no condition applies.
func (b *Board) Move(ctx context.Context, by string, input api.MoveCardInput) (api.Move, error) {
	return b.inner.Move(ctx, actor.Owner(by), input)
}

// Answer writes the owner's answer under a question.
func (b *Board) Answer(by string, input api.AnswerQuestionInput) error {
	return b.inner.Answer(actor.Owner(by), input)
}

// SaveColumns is the owner's edit of the columns.
func (b *Board) SaveColumns(by string, input api.SaveColumnsInput) error {
	return b.inner.SaveColumns(actor.Owner(by), input)
}

// Delete removes a card and its history, once the database holds both.
func (b *Board) Delete(key string) (api.Deleted, error) { return b.inner.Delete(key) }

// Restore undoes a Delete.
func (b *Board) Restore(undo string) (api.Card, error) { return b.inner.Restore(undo) }
