package kanban

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/internal/core/feed"
	"runboard/backend/rpc"
)

// Register adds the operations on boards and checks. A move that waits for runs follows them at the gate.
func (k *Kanban) Register(r *rpc.Router, runs Runs) {
	handle(k, r, api.GetBoard, func(in api.ProjectRef) string { return in.Project },
		func(_ context.Context, b *Board, _ api.ProjectRef) (api.Board, error) { return b.Get(), nil })
	handle(k, r, api.GetBoardChanges, func(in api.BoardChangesInput) string { return in.Project },
		func(_ context.Context, b *Board, in api.BoardChangesInput) (api.BoardChanges, error) {
			return b.Changes(in.Since), nil
		})
	handle(k, r, api.GetChecks, func(in api.ProjectRef) string { return in.Project },
		func(ctx context.Context, b *Board, _ api.ProjectRef) (api.Checks, error) { return b.Checks(ctx) })
	handle(k, r, api.SearchCards, func(in api.SearchInput) string { return in.Project },
		func(_ context.Context, b *Board, in api.SearchInput) ([]string, error) {
			return b.Search(in.Query), nil
		})
	handle(k, r, api.SaveColumns, func(in api.SaveColumnsInput) string { return in.Project },
		func(ctx context.Context, b *Board, in api.SaveColumnsInput) (api.None, error) {
			return api.None{}, b.SaveColumns(rpc.Who(ctx), in)
		})
	handle(k, r, api.GetCard, func(in api.CardRef) string { return in.Project },
		func(_ context.Context, b *Board, in api.CardRef) (api.CardDetail, error) { return b.Card(in.Card) })
	handle(k, r, api.CreateCard, func(in api.CreateCardInput) string { return in.Project },
		func(ctx context.Context, b *Board, in api.CreateCardInput) (api.Card, error) {
			draft := board.Draft{Title: in.Title, Body: in.Body, Column: in.Column, Labels: in.Labels, Actions: in.Actions, DependsOn: in.DependsOn, Parent: in.Parent}
			return b.Create(ctx, Actor{Who: rpc.Who(ctx)}, draft)
		})
	handle(k, r, api.EditCard, func(in api.EditCardInput) string { return in.Project },
		func(ctx context.Context, b *Board, in api.EditCardInput) (api.CardDetail, error) {
			return b.Edit(rpc.Who(ctx), in)
		})
	handle(k, r, api.MoveCard, func(in api.MoveCardInput) string { return in.Project },
		func(ctx context.Context, b *Board, in api.MoveCardInput) (api.Move, error) {
			return b.Move(ctx, rpc.Who(ctx), in)
		})
	handle(k, r, api.DeleteCard, func(in api.CardRef) string { return in.Project },
		func(ctx context.Context, b *Board, in api.CardRef) (api.Deleted, error) {
			deleted, err := b.Delete(in.Card)
			if err == nil {
				k.Feeds.CardDeleted.Publish(feed.CardDeleted{Project: b.project, Card: in.Card, By: rpc.Who(ctx)})
			}
			return deleted, err
		})
	handle(k, r, api.RestoreCard, func(in api.RestoreInput) string { return in.Project },
		func(_ context.Context, b *Board, in api.RestoreInput) (api.Card, error) { return b.Restore(in.Undo) })
	handle(k, r, api.ListDeletedCards, func(in api.ProjectRef) string { return in.Project },
		func(_ context.Context, b *Board, _ api.ProjectRef) ([]api.DeletedCard, error) {
			return b.DB.DeletedCards(b.project.Root)
		})
	handle(k, r, api.MoveAfterRuns, func(in api.MoveAfterRunsInput) string { return in.Move.Project },
		func(ctx context.Context, b *Board, in api.MoveAfterRunsInput) (api.None, error) {
			return api.None{}, b.moveAfterRuns(rpc.Who(ctx), runs, in)
		})
	handle(k, r, api.DropWaitingMove, func(in api.CardRef) string { return in.Project },
		func(_ context.Context, b *Board, in api.CardRef) (api.None, error) {
			b.dropWaitingMove(in.Card)
			return api.None{}, nil
		})
	rpc.Handle(r, api.ListWaitingMoves, func(context.Context, api.None) ([]api.WaitingMove, error) { return k.waitingMoves(), nil })
	handle(k, r, api.AnswerQuestion, func(in api.AnswerQuestionInput) string { return in.Project },
		func(ctx context.Context, b *Board, in api.AnswerQuestionInput) (api.None, error) {
			err := b.Answer(rpc.Who(ctx), in)
			if err == nil {
				k.Feeds.QuestionAnswered.Publish(feed.QuestionAnswered{Project: b.project, Card: in.Card, Question: in.Question})
			}
			return api.None{}, err
		})
	rpc.Handle(r, api.ListQuestions, func(context.Context, api.None) ([]api.OpenQuestion, error) { return k.Questions(), nil })
}

func handle[In, Out any](k *Kanban, r *rpc.Router, op api.Op[In, Out], project func(In) string, do func(context.Context, *Board, In) (Out, error)) {
	rpc.Handle(r, op, func(ctx context.Context, in In) (out Out, err error) {
		b, err := k.Board(project(in))
		if err != nil {
			return out, err
		}
		return do(ctx, b, in)
	})
}
