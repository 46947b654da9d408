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
		return g.refusal("", err)
	}
	result := g.Await(ctx, runID, time.Minute)
	g.mu.Lock()
	left := g.lingering[runID]
	g.mu.Unlock()
	if left != nil {
		left.process.Stop()
		<-left.forgotten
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

// leftovers are the processes that a finished run may have left in the background.
type leftovers struct {
	process *proc.Process
	// seen is set once some are known to live.
	seen bool
	// forgotten closes when none is left.
	forgotten chan struct{}
}

// watchLingering lets what a finished run left in the background live out the run's time, and no longer.
func (g *Gate) watchLingering(run store.Run, process *proc.Process, deadline time.Time) {
	left := &leftovers{process: process, forgotten: make(chan struct{})}
	g.mu.Lock()
	g.lingering[run.RunID] = left
	g.mu.Unlock()
	g.working.Go(func() {
		defer close(left.forgotten)
		if process.Lingering() { // Looked at here, so that the caller's answer does not wait for it.
			g.mu.Lock()
			left.seen = true
			g.mu.Unlock()
			g.Bus.Changed(run.Project, api.TopicRuns)
			defer g.Bus.Changed(run.Project, api.TopicRuns)
			ctx, cancel := context.WithDeadline(context.Background(), deadline)
			defer cancel()
			g.whileLingering(ctx, process)
			process.Stop()
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.lingering, run.RunID)
	})
}

// whileLingering looks ever more rarely, since each look reads the process table.
func (g *Gate) whileLingering(ctx context.Context, left *proc.Process) {
	for pause := time.Second; left.Lingering(); pause = min(2*pause, 15*time.Second) {
		select {
		case <-time.After(pause):
		case <-left.Gone():
			return
		case <-ctx.Done():
			return
		case <-g.closing:
			return
		}
	}
}

func (g *Gate) hasLeftovers(runID string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	left := g.lingering[runID]
	return left != nil && left.seen
}
