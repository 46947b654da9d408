package handoff

import (
	"context"
	"slices"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/gate"
)

// call starts one that is credited to the agent and its card.
func (c *conversation) call(kind api.CallKind) gate.Call {
	return gate.Call{Kind: kind, Project: c.project.Root, Root: c.caller.Dir, Client: c.caller.Name, Card: c.caller.Card}
}

// untilOver keeps a caller waiting on a run, so that the owner's answer starts it at once. A service is over once it runs.
func (h *Handoff) untilOver(ctx context.Context, result gate.Result) gate.Result {
	for result.Status.Open() && ctx.Err() == nil {
		if run, err := h.Gate.Run(result.RunID); err != nil || run.Service && run.Status == api.StatusRunning {
			break
		}
		began := time.Now()
		result = h.Gate.Await(ctx, result.RunID, time.Hour)
		if result.Status.Open() && time.Since(began) < time.Minute {
			break // The gate is closing.
		}
	}
	return result
}

// own reports whether a run or request is this conversation's.
func (c *conversation) own(client, card, dir string) bool {
	return Caller{client, dir, card} == c.caller
}

func (c *conversation) requests() []api.Request {
	return slices.DeleteFunc(c.Gate.Pending(), func(r api.Request) bool { return !c.own(r.Client, r.Card, r.Cwd) })
}

// runs leaves out services, which are shared and outlast whoever started them.
func (c *conversation) runs() []api.Run {
	return slices.DeleteFunc(c.Gate.OpenRuns(), func(r api.Run) bool { return r.Service || !c.own(r.Client, r.Card, r.Cwd) })
}

// Waiting implements agent.Host.
func (c *conversation) Waiting() bool { return len(c.requests())+len(c.runs()) > 0 }

// openWork gives the run ids of the agent's waiting requests and of its runs.
func (c *conversation) openWork() (runIDs []string) {
	for _, request := range c.requests() {
		runIDs = append(runIDs, request.RunID)
	}
	for _, run := range c.runs() {
		runIDs = append(runIDs, run.RunID)
	}
	return runIDs
}

// stopRuns ends runs and withdraws requests, and returns once all are over.
func (h *Handoff) stopRuns(runIDs []string) {
	var stopping sync.WaitGroup
	for _, runID := range runIDs {
		stopping.Go(func() { h.Gate.Stop(context.Background(), runID, "Runboard") })
	}
	stopping.Wait()
}
