package handoff

import (
	"context"
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/judge"
)

// call starts one that is credited to the agent and its card.
func (c *conversation) call(kind api.CallKind) judge.Call {
	return judge.Call{Kind: kind, Project: c.project.Root, Root: c.caller.Dir, Caller: actor.Agent(c.caller.Name), Card: c.caller.Card}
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
		stopping.Go(func() { h.Gate.Stop(context.Background(), runID, actor.App) })
	}
	stopping.Wait()
}
