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
	t := g.tickets[runID]
	if t != nil && t.cancel != nil {
		g.cancelRun(t, errors.New(message))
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
	result := g.Await(ctx, runID, time.Minute)
	g.mu.Lock()
	left := g.lingering[runID]
	g.mu.Unlock()
	if left != nil {
		left.Stop()
	}
	return result
}

// cancelRun also keeps later callers from joining the run on its way out. It needs mu.
func (g *Gate) cancelRun(t *ticket, cause error) {
	t.cancel(cause)
	t.stopping = true
	if g.shared[t.shareKey] == t && !t.run.Service {
		delete(g.shared, t.shareKey)
	}
}

// watchLingering lets what a finished run left in the background live out the run's time, and no longer.
func (g *Gate) watchLingering(runID string, left *proc.Process, deadline time.Time) {
	g.mu.Lock()
	g.lingering[runID] = left
	g.mu.Unlock()
	g.working.Go(func() {
		if left.Lingering() { // Looked at here, so that the caller's answer does not wait for it.
			g.whileLingering(left, deadline)
			left.Stop()
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.lingering, runID)
	})
}

// whileLingering looks ever more rarely, since each look reads the process table.
func (g *Gate) whileLingering(left *proc.Process, deadline time.Time) {
	for pause := time.Second; ; pause = min(2*pause, time.Minute) {
		select {
		case <-time.After(min(pause, time.Until(deadline))):
			if !time.Now().Before(deadline) || !left.Lingering() {
				return
			}
		case <-left.Gone():
			return
		case <-g.closing:
			return
		}
	}
}
