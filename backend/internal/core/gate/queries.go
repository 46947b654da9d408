package gate

import (
	"context"
	"fmt"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/runner"
	"runboard/backend/rpc"
)

// Register serves the operations on requests and runs.
func (g *Gate) Register(r *rpc.Router) {
	rpc.Handle(r, api.CheckCommand, func(ctx context.Context, in api.CheckInput) (api.Verdict, error) {
		return g.parts.Judge.Check(ctx, in, g.askUnlessUndoable)
	})
	rpc.Handle(r, api.ListPending, func(context.Context, api.None) ([]api.Request, error) { return g.Pending(), nil })
	rpc.Handle(r, api.AnswerRequest, func(ctx context.Context, in api.AnswerInput) (api.Answered, error) {
		return g.Answer(ctx, rpc.Who(ctx), in)
	})
	rpc.Handle(r, api.ListHistory, func(_ context.Context, in api.HistoryInput) ([]api.HistoryEntry, error) {
		return g.parts.DB.History(in)
	})
	rpc.Handle(r, api.ListRuns, func(_ context.Context, in api.RunsInput) ([]api.Run, error) { return g.parts.Runner.List(in) })
	rpc.Handle(r, api.GetRun, func(_ context.Context, in api.RunRef) (api.Run, error) { return g.Run(in.RunID) })
	rpc.Handle(r, api.ReadLog, g.ReadLog)
	rpc.Handle(r, api.SearchLog, func(_ context.Context, in api.LogSearchInput) (api.LogMatches, error) {
		return g.parts.Runner.Search(in)
	})
	rpc.Handle(r, api.StopRun, func(ctx context.Context, in api.RunRef) (api.Run, error) {
		g.Stop(ctx, in.RunID, rpc.Who(ctx))
		return g.Run(in.RunID)
	})
}

// Pending lists the unanswered requests of the open projects, oldest first.
func (g *Gate) Pending() []api.Request { return g.parts.Inbox.Pending(g.parts.Projects.Roots()) }

// OpenRuns are those queued or running, oldest first.
func (g *Gate) OpenRuns() []api.Run { return g.parts.Runner.Open() }

// Run finds a run, or a request by the id that its run will have.
func (g *Gate) Run(runID string) (api.Run, error) {
	if request := g.parts.Inbox.WithRunID(runID); request != nil {
		state := request.State()
		return inbox.AsRun(state.Shown, state.Status, state.Message), nil
	}
	if run, found, err := g.parts.Runner.Get(runID); found || err != nil {
		return run, err
	}
	if closed, found, err := g.parts.DB.Request(runID); found || err != nil {
		return inbox.AsRun(closed.Shown, closed.Status, closed.Message), err
	}
	return api.Run{}, api.Errorf(api.CodeNotFound, "There is no run %q. Use the run_id from an earlier answer.", runID)
}

// recordedResult answers for a run or request that nobody can wait on any more.
func (g *Gate) recordedResult(runID string) runner.Result {
	run, err := g.Run(runID)
	if err != nil {
		return g.refusal("", err)
	}
	return g.parts.Runner.ResultOf(run)
}

// ReadLog reads a page of a run's output. A request has none yet.
func (g *Gate) ReadLog(ctx context.Context, input api.LogInput) (api.LogPage, error) {
	if input.Wait {
		g.awaitOutput(ctx, input.RunID, input.Offset)
	}
	run, err := g.Run(input.RunID)
	if err != nil {
		return api.LogPage{}, err
	}
	return g.parts.Runner.Page(run, input.Offset)
}

// awaitOutput returns once a run has output past offset, or it or its request moves on, and after a few seconds at most.
func (g *Gate) awaitOutput(ctx context.Context, runID string, offset int64) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request := g.parts.Inbox.WithRunID(runID)
	if request == nil {
		g.parts.Runner.AwaitOutput(ctx, runID, offset)
		return
	}
	if state := request.State(); state.Stage != inbox.Spent && state.Stage != inbox.Closed {
		select {
		case <-state.Changed:
		case <-ctx.Done():
		}
	}
}

// Lines answers as Await does, with a page of the log, or the lines that match grep, as its stdout.
func (g *Gate) Lines(ctx context.Context, runID string, wait time.Duration, fromLine int64, grep string) runner.Result {
	result := g.Await(ctx, runID, wait)
	if run, err := g.Run(runID); err != nil || run.StartedAt == nil {
		return result
	}
	text, next, err := g.parts.Runner.Lines(runID, fromLine, grep)
	if err != nil {
		return g.refusal(result.Cwd, err)
	}
	result.Stdout, result.Stderr, result.NextLine, result.Truncated, result.Payload = text, "", next, next > 0, nil
	if next > 0 {
		result.Note = fmt.Sprintf("There is more: call read_run again with from_line %d.", next)
	}
	return result
}
