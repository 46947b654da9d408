package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"runboard/backend/api"
	"runboard/backend/runlog"
	"runboard/backend/store"
)

// A service never ends, so the call that starts one waits only for its address, or this long.
const serviceStartWait = 3 * time.Second

var errCallerLeft = errors.New("The caller cancelled or disconnected.")

// Await waits up to wait on a run or request, and fetches an answer that the
// owner gave meanwhile. Ending ctx stops nothing.
func (g *Gate) Await(ctx context.Context, runID string, wait time.Duration) Result {
	g.mu.Lock()
	t := g.tickets[runID]
	if t != nil {
		g.addWaiter(t, 1)
	}
	g.mu.Unlock()
	if t != nil {
		return g.await(ctx, t, time.Now().Add(wait), false)
	}
	run, err := g.Run(runID)
	if err != nil {
		return g.refusal("", err)
	}
	return g.resultOf(run, "")
}

// addWaiter needs mu.
func (g *Gate) addWaiter(t *ticket, delta int) {
	before := t.waiters
	t.waiters += delta
	if t.requestIs(store.RequestParked) && (before == 0 || t.waiters == 0) {
		g.Bus.Changed("", api.TopicRequests)
	}
}

// await is entered already counted among the waiters. A caller that started
// the run takes it down when it cancels, unless somebody else shares it.
func (g *Gate) await(ctx context.Context, t *ticket, deadline time.Time, started bool) Result {
	result, err := g.waitFor(ctx, t, deadline, started)
	g.mu.Lock()
	g.addWaiter(t, -1)
	run, requestID := t.view(), ""
	switch {
	case t.result != nil:
		result = t.result
	case t.request != nil:
		requestID = t.request.Shown.ID
		if t.request.State == store.RequestDenied {
			run.Status, run.Error = api.StatusPending, "" // The denial stays for the call that will fetch it.
		}
	case ctx.Err() == nil:
		t.detached = true
	case started && t.waiters == 0 && !t.detached && !t.run.Service:
		g.cancelRun(t, errCallerLeft)
	}
	g.mu.Unlock()
	switch {
	case result != nil:
		return *result
	case err != nil:
		refused := g.refusal(run.Cwd, err)
		refused.RunID = t.id
		return refused
	}
	return g.resultOf(run, requestID)
}

func (g *Gate) waitFor(ctx context.Context, t *ticket, deadline time.Time, started bool) (*Result, error) {
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	for {
		g.mu.Lock()
		result, changed := t.result, t.changed
		granted, denied := t.requestIs(store.RequestGranted), t.requestIs(store.RequestDenied)
		var closing <-chan struct{}
		if t.request != nil {
			closing = g.closing
		} else if started && t.run.Service && t.run.StartedAt != nil {
			settled := t.run.StartedAt.Add(serviceStartWait)
			if t.view().Live.Address != "" {
				settled = time.Now()
			}
			timer.Reset(min(time.Until(deadline), time.Until(settled)))
		}
		g.mu.Unlock()

		switch {
		case result != nil || ctx.Err() != nil:
			return result, nil
		case granted:
			if err := g.redeem(ctx, t, false); err != nil && ctx.Err() == nil {
				return nil, err
			}
			continue
		case denied:
			if err := g.deliverDenial(t); err != nil {
				return nil, err
			}
			continue
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-closing:
			return nil, nil
		case <-timer.C:
			return nil, nil
		}
	}
}

// resultOf answers for a run in any state, with the output it has.
func (g *Gate) resultOf(run api.Run, requestID string) Result {
	var excerpt runlog.Excerpt
	if run.StartedAt != nil {
		excerpt, _ = g.Logs.Excerpt(run.RunID) // A run that printed nothing before a crash has no log.
	}
	result := newResult(run, excerpt)
	result.RequestID, result.Payload = requestID, g.payloads.of(run.RunID)
	return result
}

func newResult(run api.Run, excerpt runlog.Excerpt) Result {
	result := api.RunResult{
		Status: run.Status, ExitCode: run.ExitCode, DurationMS: run.DurationMS, RunID: run.RunID, Cwd: run.Cwd, Error: run.Error,
		Truncated: excerpt.Truncated, Stdout: excerpt.Stdout, Stderr: excerpt.Stderr,
	}
	again := fmt.Sprintf("Call read_run with run_id %s to keep waiting.", run.RunID)
	switch {
	case run.Status == api.StatusPending:
		result.Error = "This waits for the owner's approval in Runboard. " + again + " Do not run it another way."
	case run.Status == api.StatusQueued:
		result.Note = "Other runs fill every slot. " + again
	case run.Status == api.StatusRunning && run.Service:
		result.Address = run.Live.Address
		result.Note = "This service keeps running. read_run with wait_seconds 0 shows its output; stop_run ends it."
	case run.Status == api.StatusRunning:
		result.Note = "Still running. " + again
	}
	return Result{RunResult: result}
}

// Lines answers as Await does, with a page of the log, or the lines that match grep, as its stdout.
func (g *Gate) Lines(ctx context.Context, runID string, wait time.Duration, fromLine int64, grep string) Result {
	result := g.Await(ctx, runID, wait)
	if run, err := g.Run(runID); err != nil || run.StartedAt == nil {
		return result
	}
	text, next, err := g.Logs.Lines(runID, max(fromLine, 1), grep)
	if err != nil {
		return g.refusal(result.Cwd, err)
	}
	result.Stdout, result.Stderr, result.NextLine, result.Truncated, result.Payload = text, "", next, next > 0, nil
	if next > 0 {
		result.Note = fmt.Sprintf("There is more: call read_run again with from_line %d.", next)
	}
	return result
}
