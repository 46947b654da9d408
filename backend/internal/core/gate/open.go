package gate

import (
	"context"
	"log/slog"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/runner"
)

// Ticket is the place of a caller that has to know how its call stands before the call ends.
// It is for one goroutine at a time, and must be given back with Leave or Abandon.
type Ticket struct {
	gate *Gate
	at   *place
}

// Open is the first half of Submit: it judges a call, and starts or parks it. If it gives no ticket, the result is the refusal.
func (g *Gate) Open(ctx context.Context, call judge.Call) (*Ticket, runner.Result) {
	at, err := g.admit(ctx, call)
	if err != nil {
		return nil, g.refusal(call.Root, err)
	}
	return &Ticket{g, at}, runner.Result{}
}

// RunID is the id that the call's run has, or will have.
func (t *Ticket) RunID() string {
	if t.at.run != nil {
		return t.at.run.RunID()
	}
	return t.at.request.RunID
}

// Follow waits for the call's end. If ctx ends first, it says how the call stands and stops nothing.
func (t *Ticket) Follow(ctx context.Context) runner.Result {
	return t.gate.follow(ctx, t.at, runner.Patience{})
}

// Leave gives the place up, and lets the call go on.
func (t *Ticket) Leave() { t.gate.leave(t.at, false) }

// Abandon gives the place up. Unless somebody else waits for it, the request is withdrawn or the run is stopped.
func (t *Ticket) Abandon(by api.Actor) {
	if request := t.at.request; request != nil && request.State().Waiters == 1 {
		if err := t.gate.parts.Inbox.Withdraw(request, by); err != nil {
			slog.Error("withdraw a request whose caller left", "error", err)
		}
	}
	t.gate.leave(t.at, true)
}

// joinKey is the share key of a run that may serve the call. A caller with a terminal wants
// all of the output, so it joins no check that has begun. A service still has only one instance.
func (call clearedCall) joinKey() string {
	if action := call.plan.Action; call.Terminal != nil && (action == nil || !action.Service) {
		return ""
	}
	return call.shareKey()
}

func withTerminalOf(call clearedCall, terminals []*runner.Terminal) []*runner.Terminal {
	if call.Terminal == nil || slices.Contains(terminals, call.Terminal) {
		return terminals
	}
	return append(terminals, call.Terminal)
}
