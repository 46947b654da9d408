package runner

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/runlog"
	"runboard/backend/store"
)

// Run is one run, from its start. It stays readable after its end.
type Run struct {
	ID   string
	Spec Spec

	runner *Runner
	cancel context.CancelCauseFunc
	// slot closes when a queued run may go.
	slot chan struct{}

	// The runner's mu guards the rest.
	record  store.Run
	log     *runlog.Writer
	result  *Result // set at the end
	changed chan struct{}
	hasSlot bool
	waiters int
	// stopping is set once the run was told to end.
	stopping bool
	// awaitedLater is set once a caller was told "running". It will come back, so nobody else's leaving ends the run.
	awaitedLater bool
	addressSeen  bool
	// cell is set once a confined run has started. holds counts, by what they wait for, its connections that wait for the owner.
	cell  Cell
	holds map[string]int
}

// wake needs the runner's mu.
func (run *Run) wake() {
	close(run.changed)
	run.changed = make(chan struct{})
}

// view is the run as it stands this moment. It needs the runner's mu.
func (run *Run) view() api.Run {
	now := run.record.Run
	if now.Status == api.StatusRunning && run.log != nil {
		now.DurationMS, now.OutputBytes, now.Live = time.Since(*now.StartedAt).Milliseconds(), run.log.Size(), run.log.Live()
		now.WaitsFor = strings.Join(slices.Sorted(maps.Keys(run.holds)), ", ")
		if run.cell != nil {
			now.Live.Address = run.cell.OwnersAddress(now.Live.Address)
		}
	}
	return now
}

// Keep lets the run go on to its end, whoever stops waiting for it.
func (run *Run) Keep() {
	run.runner.mu.Lock()
	defer run.runner.mu.Unlock()
	run.awaitedLater = true
}

// stop tells the run to end, and keeps later callers from sharing it. A service
// keeps its key until it has ended, since it may have only one instance. It needs the runner's mu.
func (run *Run) stop(cause error) {
	run.cancel(cause)
	run.stopping = true
	if !run.record.Service {
		run.unshare()
	}
}

// unshare needs the runner's mu.
func (run *Run) unshare() {
	if shared := run.runner.shared; shared[run.Spec.ShareKey] == run {
		delete(shared, run.Spec.ShareKey)
	}
}

// Find gives the run with this id if it is open, or nil.
func (r *Runner) Find(runID string) *Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open[runID]
}

// Shared gives the open run with this share key, or nil. If that run is on its
// way out, it waits until it is gone, so that the caller can start the next.
func (r *Runner) Shared(ctx context.Context, key string) *Run {
	for {
		r.mu.Lock()
		run := r.shared[key]
		if run == nil || !run.stopping || ctx.Err() != nil {
			r.mu.Unlock()
			return run
		}
		changed := run.changed
		r.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// Stop ends a run with its whole process tree, and returns once that is recorded or
// ctx ends. For a run that is over, it ends what the run left in the background.
func (r *Runner) Stop(ctx context.Context, runID string, by api.Actor) {
	if run := r.Find(runID); run != nil {
		r.mu.Lock()
		run.stop(errors.New("Stopped by " + by.String() + "."))
		r.mu.Unlock()
		waiter := run.Join()
		waiter.Wait(ctx, Patience{Deadline: time.Now().Add(time.Minute)})
		waiter.Leave(false)
	}
	r.stopLeftovers(runID)
}
