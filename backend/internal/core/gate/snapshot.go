package gate

import (
	"context"
	"fmt"

	"runboard/backend/api"
	"runboard/backend/internal/core/judge"
	"runboard/backend/store"
)

// Snapshots record what changes during a confined run, so that the owner can undo it.
type Snapshots interface {
	// Check says why a working tree cannot be snapshotted now, or gives nil if it can.
	Check(ctx context.Context, root string) error
	// Begin is called just before the run starts, and end once it is over. end gives nil if nothing changed.
	Begin(ctx context.Context, runID, root string) (end func(context.Context) *api.RunChanges, err error)
}

// askUnlessUndoable makes a confined call ask if its working tree cannot be snapshotted, and tells the owner why.
func (g *Gate) askUnlessUndoable(ctx context.Context, plan *judge.Plan) {
	if plan.Confined == nil {
		return
	}
	err := g.parts.Snapshots.Check(ctx, plan.Confined.Tree)
	if err == nil {
		return
	}
	reason := g.parts.Masker.String(fmt.Sprintf("It runs in the sandbox, but could not be undone: %v.", err))
	if plan.Verdict.Verdict == api.OutcomeAsk {
		plan.Verdict.Reason += " " + reason
		return
	}
	// No rule would spare this question, so there is nothing for "Always" to save.
	plan.Verdict.Verdict, plan.Verdict.Reason, plan.Verdict.Offer = api.OutcomeAsk, reason, nil
	plan.Always, plan.Remember = "", nil
}

// beginSnapshot takes the snapshot before a confined run. Without one, only a run that the owner approved goes ahead.
func (g *Gate) beginSnapshot(ctx context.Context, runID string, plan *judge.Plan, approved bool) (over func(context.Context, *store.Run), err error) {
	if plan.Confined == nil {
		return func(context.Context, *store.Run) {}, nil
	}
	end, err := g.parts.Snapshots.Begin(ctx, runID, plan.Confined.Tree)
	switch {
	case err == nil:
		return func(ctx context.Context, record *store.Run) { record.Changes = end(ctx) }, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !approved:
		return nil, api.Errorf(api.CodeRefused, "Nothing ran, because it could not have been undone: %v. Call again to ask the owner.", err)
	}
	unknown := &api.RunChanges{State: api.UndoNone, Error: g.parts.Masker.String(fmt.Sprintf("This run cannot be undone: %v.", err))}
	return func(_ context.Context, record *store.Run) { record.Changes = unknown }, nil
}
