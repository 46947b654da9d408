package runner

import (
	"context"
	"time"

	"runboard/backend/api"
	"runboard/backend/proc"
	"runboard/backend/store"
)

// leftovers are the processes that a finished run may have left in the background.
type leftovers struct {
	process *proc.Process
	// seen is set once some are known to live. The runner's mu guards it.
	seen bool
	// forgotten closes when none is left.
	forgotten chan struct{}
}

// watchLeftovers lets what a finished run left in the background live until the deadline, and no longer.
func (r *Runner) watchLeftovers(record store.Run, process *proc.Process, deadline time.Time) {
	left := &leftovers{process: process, forgotten: make(chan struct{})}
	r.mu.Lock()
	r.leftovers[record.RunID] = left
	r.mu.Unlock()
	// The look at the process table happens apart, so that the caller's answer does not wait for it.
	r.working.Go(func() {
		defer close(left.forgotten)
		if process.Lingering() {
			r.mu.Lock()
			left.seen = true
			r.mu.Unlock()
			r.parts.Bus.Changed(record.Project, api.TopicRuns)
			defer r.parts.Bus.Changed(record.Project, api.TopicRuns)
			ctx, cancel := context.WithDeadline(r.life, deadline)
			defer cancel()
			whileLingering(ctx, process)
			process.Stop()
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.leftovers, record.RunID)
	})
}

// whileLingering returns when a process tree has ended, or ctx has. It looks ever more rarely, since each look reads the process table.
func whileLingering(ctx context.Context, process *proc.Process) {
	for pause := time.Second; process.Lingering(); pause = min(2*pause, 15*time.Second) {
		select {
		case <-time.After(pause):
		case <-process.Gone():
			return
		case <-ctx.Done():
			return
		}
	}
}

func (r *Runner) stopLeftovers(runID string) {
	r.mu.Lock()
	left := r.leftovers[runID]
	r.mu.Unlock()
	if left != nil {
		left.process.Stop()
		<-left.forgotten
	}
}

func (r *Runner) hasLeftovers(runID string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	left := r.leftovers[runID]
	return left != nil && left.seen
}
