package gate

import (
	"context"
	"errors"
	"time"

	"runboard/backend/api"
	"runboard/backend/proc"
	"runboard/backend/store"
)

// Stop ends a run with its whole process tree, or withdraws a request, and
// returns once that is recorded. For a run that is over, it ends what it left behind.
func (g *Gate) Stop(ctx context.Context, runID, by string) Result {
	message := "Stopped by " + by + "."
	g.admission.Lock()
	g.mu.Lock()
	t, left := g.tickets[runID], g.lingering[runID]
	if t != nil && t.cancel != nil {
		t.cancel(errors.New(message))
		if g.shared[t.shareKey] == t && !t.run.Service {
			delete(g.shared, t.shareKey)
		}
	}
	g.mu.Unlock()
	var err error
	if t != nil && t.request != nil && t.request.State != store.RequestDenied {
		err = g.closeRequest(t, api.StatusStopped, message, &api.HistoryEntry{Ruling: api.RulingExpired, By: by, Note: "Withdrawn."})
	}
	g.admission.Unlock()
	if err != nil {
		return refusal("", err)
	}
	if left != nil {
		left.Stop()
	}
	return g.Await(ctx, runID, time.Minute)
}

// watchLingering lets what a finished run left in the background live out the run's time, and no longer.
func (g *Gate) watchLingering(runID string, left *proc.Process, deadline time.Time) {
	g.mu.Lock()
	g.lingering[runID] = left
	g.mu.Unlock()
	g.working.Go(func() {
		select {
		case <-time.After(time.Until(deadline)):
		case <-g.closing:
		}
		left.Stop()
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.lingering, runID)
	})
}
