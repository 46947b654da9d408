package gate

import (
	"context"
	"errors"
	"log/slog"

	"runboard/backend/api"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/record"
	"runboard/backend/store"
)

// enter gives a cleared call its place: in a run that it shares, in a run of its own, or in the inbox.
func (g *Gate) enter(ctx context.Context, call clearedCall) (*place, error) {
	covered := call.plan.Verdict.Verdict == api.OutcomeRun
	replaced, err := g.runInTheWay(ctx, call)
	if err != nil {
		return nil, err
	}
	if covered && replaced != "" {
		g.Stop(ctx, replaced, call.Caller)
	}

	g.admission.Lock()
	defer g.admission.Unlock()
	select {
	case <-g.parts.Inbox.Closing():
		return nil, inbox.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	default:
	}
	if shared := g.parts.Runner.JoinShared(call.joinKey(), replaced); shared != nil {
		g.creditCard(shared.RunID(), call)
		return &place{run: shared}, nil
	}
	if !covered {
		return g.park(call)
	}

	// A request that a new rule has made moot is spent on this run, so that its callers get it too.
	if moot := g.parts.Inbox.WithKey(call.plan.Key); moot != nil && moot.State().Stage != inbox.Denied {
		parkedCallOf(moot).alsoFor(call)
		run, err := g.startFor(ctx, moot, moot.State().Stage, call, nil)
		if errors.Is(err, inbox.ErrMovedOn) {
			return nil, errStale
		}
		if err != nil {
			return nil, err
		}
		at := joinRequest(moot)
		at.run = run.Join()
		return at, nil
	}
	run, err := g.start(ctx, call, start{runID: record.NewRunID(), terminals: withTerminalOf(call, nil)})
	if err != nil {
		return nil, err
	}
	return &place{run: run.Join()}, nil
}

// creditCard shows a shared run on the card of a caller that joined it.
func (g *Gate) creditCard(runID string, call clearedCall) {
	if call.Card == "" {
		return
	}
	if err := g.parts.DB.Write(func(tx *store.Tx) error { return tx.LinkRun(runID, call.Card) }); err != nil {
		slog.Error("credit a shared run to a card", "error", err)
	}
	g.parts.Bus.Changed(call.Project, api.TopicBoard)
}
