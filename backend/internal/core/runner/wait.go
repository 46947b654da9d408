package runner

import (
	"context"
	"errors"
	"time"

	"runboard/backend/api"
)

// A service never ends, so a caller that starts one waits only for its address, or this long.
const serviceStartWait = 3 * time.Second

var errCallerLeft = errors.New("The caller cancelled or disconnected.")

// Patience says how long a caller waits for a run to end.
type Patience struct {
	// Deadline is zero for none.
	Deadline time.Time
	// ServiceReady ends the wait for a service once it has printed its address, or has had a few seconds to.
	ServiceReady bool
}

// Waiter is one caller's interest in a run. It must Leave.
type Waiter struct{ run *Run }

// Join counts a caller among those who wait for the run.
func (run *Run) Join() *Waiter {
	run.runner.mu.Lock()
	defer run.runner.mu.Unlock()
	run.waiters++
	return &Waiter{run}
}

// JoinShared is Join for the open run with this share key. It gives nil if there is none, or if that is the run named by except.
func (r *Runner) JoinShared(key, except string) *Waiter {
	r.mu.Lock()
	defer r.mu.Unlock()
	run := r.shared[key]
	if run == nil || run.ID == except {
		return nil
	}
	run.waiters++
	return &Waiter{run}
}

// RunID is the id of the run that is waited for.
func (w *Waiter) RunID() string { return w.run.ID }

// Wait gives the run's result, or how it stands when patience or ctx ends first.
func (w *Waiter) Wait(ctx context.Context, patience Patience) Result {
	run, r := w.run, w.run.runner
	for {
		r.mu.Lock()
		result, changed, now := run.result, run.changed, run.view()
		deadline := deadlineFor(now, patience)
		over := !deadline.IsZero() && !time.Now().Before(deadline)
		if result == nil && over && ctx.Err() == nil {
			run.awaitedLater = true
		}
		r.mu.Unlock()
		if result != nil {
			return *result
		}
		if over || ctx.Err() != nil {
			return r.ResultOf(now)
		}

		var timeUp <-chan time.Time
		if !deadline.IsZero() {
			timeUp = time.After(time.Until(deadline))
		}
		select {
		case <-changed:
		case <-timeUp:
		case <-ctx.Done():
		}
	}
}

func deadlineFor(run api.Run, patience Patience) time.Time {
	if !patience.ServiceReady || !run.Service || run.StartedAt == nil {
		return patience.Deadline
	}
	ready := run.StartedAt.Add(serviceStartWait)
	if run.Live.Address != "" {
		ready = *run.StartedAt
	}
	if !patience.Deadline.IsZero() && patience.Deadline.Before(ready) {
		return patience.Deadline
	}
	return ready
}

// Leave ends the caller's interest. A caller that abandons the run stops it,
// unless it is a service, or somebody else waits for it or will come back.
func (w *Waiter) Leave(abandon bool) {
	run := w.run
	run.runner.mu.Lock()
	defer run.runner.mu.Unlock()
	run.waiters--
	if abandon && run.result == nil && run.waiters == 0 && !run.awaitedLater && !run.record.Service {
		run.stop(errCallerLeft)
	}
}
