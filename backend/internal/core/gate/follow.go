package gate

import (
	"context"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/runner"
)

// place is where one caller waits: on a request, on a run, or on a request and then on its run.
type place struct {
	request      *inbox.Request
	leaveRequest func() (others int)
	run          *runner.Waiter
}

func joinRequest(request *inbox.Request) *place {
	return &place{request: request, leaveRequest: request.Join()}
}

// join takes a place on the open request or run with this id. It gives nil if there is neither.
func (g *Gate) join(runID string) *place {
	// The inbox comes first, since a request leaves it only after its run has begun.
	if request := g.parts.Inbox.WithRunID(runID); request != nil {
		return joinRequest(request)
	}
	if run := g.parts.Runner.Find(runID); run != nil {
		return &place{run: run.Join()}
	}
	return nil
}

// leave gives a place up. A caller that abandons its call takes the run down, unless somebody else wants it.
func (g *Gate) leave(at *place, abandon bool) {
	if at.request != nil {
		othersWait := at.leaveRequest() > 0
		abandon = abandon && !othersWait
		at.moveToRun()
	}
	if at.run != nil {
		at.run.Leave(abandon)
	}
}

// moveToRun joins the run of the place's request, if it has one by now.
func (at *place) moveToRun() {
	parked := parkedCallOf(at.request)
	if at.run != nil || parked == nil {
		return
	}
	if run := parked.run.Load(); run != nil {
		at.run = run.Join()
	}
}

// follow waits for a place's result, for as long as patience and ctx last.
func (g *Gate) follow(ctx context.Context, at *place, patience runner.Patience) runner.Result {
	if at.run == nil {
		if result, spent := g.followRequest(ctx, at.request, patience.Deadline); !spent {
			return result
		}
		at.moveToRun()
	}
	if at.run == nil {
		return g.recordedResult(at.request.RunID) // It was a question, whose record is whole from the start.
	}
	return at.run.Wait(ctx, patience)
}

// followRequest waits until a request is spent, or else says how it stands. The caller that
// waits is also the one who fetches the answer: it spends a grant, or takes a denial away.
func (g *Gate) followRequest(ctx context.Context, request *inbox.Request, deadline time.Time) (result runner.Result, spent bool) {
	var timeUp <-chan time.Time
	if !deadline.IsZero() {
		timeUp = time.After(time.Until(deadline))
	}
	for {
		state := request.State()
		answer := func(status api.RunStatus, message string) (runner.Result, bool) {
			result := g.parts.Runner.ResultOf(inbox.AsRun(state.Shown, status, message))
			result.RequestID = request.ID
			return result, false
		}
		var err error
		switch isCall := parkedCallOf(request) != nil; {
		case state.Stage == inbox.Spent:
			return runner.Result{}, true
		case state.Stage == inbox.Closed:
			return answer(state.Status, state.Message)
		case ctx.Err() != nil:
			return answer(api.StatusPending, "") // A denial stays for the call that will fetch it.
		case state.Stage == inbox.Denied:
			err = g.parts.Inbox.Deliver(request)
		case state.Stage == inbox.Granted && isCall:
			err = g.redeem(ctx, request, false)
		default:
			select {
			case <-state.Changed:
			case <-ctx.Done():
			case <-timeUp:
				return answer(api.StatusPending, "")
			case <-g.parts.Inbox.Closing():
				return answer(api.StatusPending, "")
			}
		}
		if err != nil && ctx.Err() == nil {
			refused := g.refusal(state.Shown.Cwd, err)
			refused.RunID = request.RunID
			return refused, false
		}
	}
}

// Await waits up to wait on a run or request, and fetches an answer that the
// owner gave meanwhile. Ending ctx stops nothing.
func (g *Gate) Await(ctx context.Context, runID string, wait time.Duration) runner.Result {
	return g.await(ctx, runID, runner.Patience{Deadline: time.Now().Add(wait)})
}

// AwaitEnd is Await with no limit. Its result is still open only if ctx
// has ended, the app is quitting, or the run is a service that has come up.
func (g *Gate) AwaitEnd(ctx context.Context, runID string) runner.Result {
	return g.await(ctx, runID, runner.Patience{ServiceReady: true})
}

func (g *Gate) await(ctx context.Context, runID string, patience runner.Patience) runner.Result {
	at := g.join(runID)
	if at == nil {
		return g.recordedResult(runID)
	}
	defer g.leave(at, false)
	return g.follow(ctx, at, patience)
}

// Attend waits on a request as a caller would, so that the owner's answer starts its run
// at once. It returns when the request is settled, ctx ends or the app quits.
func (g *Gate) Attend(ctx context.Context, runID string) {
	request := g.parts.Inbox.WithRunID(runID)
	if request == nil {
		return
	}
	at := joinRequest(request)
	defer g.leave(at, false)
	g.followRequest(ctx, request, time.Time{})
}

// Stop ends a run with its whole process tree, or withdraws a request, and
// returns once that is recorded. For a run that is over, it ends what it left behind.
func (g *Gate) Stop(ctx context.Context, runID string, by api.Actor) runner.Result {
	at := g.join(runID)
	if at != nil {
		defer g.leave(at, false)
	}
	if at != nil && at.request != nil {
		if err := g.parts.Inbox.Withdraw(at.request, by); err != nil {
			return g.refusal("", err)
		}
	}
	g.parts.Runner.Stop(ctx, runID, by)
	if at == nil {
		return g.recordedResult(runID)
	}
	return g.follow(ctx, at, runner.Patience{Deadline: time.Now()})
}
