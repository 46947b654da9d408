package kanban

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"runboard/backend/api"
)

// Runs finds a run, or the request that may become one. That is the gate's work, which is built after the boards.
type Runs interface {
	Run(runID string) (api.Run, error)
}

// waitingMove is the owner's "Run them and move". It outlives the screen that
// asked for it, but not the app, whose runs end with it.
type waitingMove struct {
	api.WaitingMove
	cancel context.CancelFunc
}

// moveAfterRuns starts to wait, in place of any earlier waiting move of that card.
func (b *Board) moveAfterRuns(by api.Actor, runs Runs, input api.MoveAfterRunsInput) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	to, err := b.destinationOf(input.Move.Card, input.Move.Column)
	if err != nil || b.closed {
		return err
	}
	b.dropWaiting(to.card.Key)
	ctx, cancel := context.WithCancel(context.Background())
	waiting := &waitingMove{cancel: cancel, WaitingMove: api.WaitingMove{
		ID: rand.Text(), Project: b.project.Root, Card: to.card.Key, Title: to.card.Title, From: to.card.Column, Column: to.column.Name,
	}}
	b.waiting[to.card.Key] = waiting
	b.changed(api.TopicBoard)
	b.working.Go(func() {
		failed, err := b.awaitRuns(ctx, runs, input.Runs)
		b.mu.Lock()
		defer b.mu.Unlock()
		var outcome api.Move
		switch {
		case err != nil:
		case failed == nil:
			outcome, err = b.moveUnattended(ctx, Actor{Who: by}, waiting, input.Move)
		case failed.StartedAt == nil:
			outcome.Reason = fmt.Sprintf("%s did not run.", failed.Action)
		default:
			outcome.Reason = fmt.Sprintf("%s did not pass.", failed.Action)
		}
		if err != nil {
			outcome.Reason = err.Error()
		}
		waiting.Outcome, waiting.Failed = &outcome, failed
		b.changed(api.TopicBoard)
	})
	return nil
}

// moveUnattended makes a move with nobody there to ask, so it gives up a position that has become costly. It needs mu.
func (b *Board) moveUnattended(ctx context.Context, actor Actor, waiting *waitingMove, input api.MoveCardInput) (api.Move, error) {
	outcome, err := b.move(ctx, actor, input)
	if outcome.Files > 0 {
		input.Roughly = true
		outcome, err = b.move(ctx, actor, input)
	}
	if outcome.Moved && !b.closed {
		// Its own move took the card out of the column, and so dropped it. The screen has yet to hear of it.
		b.waiting[waiting.Card] = waiting
	}
	return outcome, err
}

// awaitRuns waits until all of the runs have ended, and gives the first that did not pass.
func (b *Board) awaitRuns(ctx context.Context, runs Runs, ids []string) (failed *api.Run, err error) {
	changes := b.Bus.Subscribe()
	defer changes.Close()
	for len(ids) > 0 {
		run, err := runs.Run(ids[0])
		if err != nil {
			return nil, err
		}
		if run.Status.Open() {
			if _, err := changes.Next(ctx); err != nil {
				return nil, err
			}
			continue
		}
		if failed == nil && !run.Passed() {
			failed = &run
		}
		ids = ids[1:]
	}
	return failed, nil
}

// dropWaiting needs mu.
func (b *Board) dropWaiting(key string) {
	if waiting := b.waiting[key]; waiting != nil {
		waiting.cancel()
		delete(b.waiting, key)
		b.changed(api.TopicBoard)
	}
}

// dropOvertakenMoves cancels the waiting moves of cards that were moved or deleted meanwhile. It needs mu.
func (b *Board) dropOvertakenMoves() {
	for key, waiting := range b.waiting {
		card, err := b.current.Find(key)
		if waiting.Outcome == nil && (err != nil || card.Column != waiting.From && !card.Damaged()) {
			b.dropWaiting(key)
		}
	}
}

func (b *Board) dropWaitingMove(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for key := range b.waiting {
		if strings.EqualFold(key, name) {
			b.dropWaiting(key)
		}
	}
}

func (k *Kanban) waitingMoves() (moves []api.WaitingMove) {
	for _, project := range k.Projects.Projects() {
		b, err := k.Of(project)
		if err != nil {
			continue
		}
		b.mu.Lock()
		for _, waiting := range b.waiting {
			moves = append(moves, waiting.WaitingMove)
		}
		b.mu.Unlock()
	}
	return moves
}
