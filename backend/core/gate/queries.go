package gate

import (
	"context"
	"slices"
	"time"

	"runboard/backend/api"
)

const logWait = 5 * time.Second

// Run finds a run, or a request by the id that its run will have.
func (g *Gate) Run(runID string) (api.Run, error) {
	if run, ok := g.liveRun(runID); ok {
		return run, nil
	}
	if run, found, err := g.DB.Run(runID); found || err != nil {
		run.Background = g.hasLeftovers(runID)
		return run.Run, err
	}
	if request, found, err := g.DB.Request(runID); found || err != nil {
		return requestAsRun(request), err
	}
	return api.Run{}, api.Errorf(api.CodeNotFound, "There is no run %q. Use the run_id from an earlier answer.", runID)
}

func (g *Gate) liveRun(runID string) (api.Run, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if t := g.tickets[runID]; t != nil {
		return t.view(), true
	}
	return api.Run{}, false
}

// OpenRuns are those queued or running, oldest first.
func (g *Gate) OpenRuns() []api.Run {
	g.mu.Lock()
	defer g.mu.Unlock()
	var open []api.Run
	for _, t := range g.tickets {
		if t.request == nil && t.result == nil {
			open = append(open, t.view())
		}
	}
	slices.SortFunc(open, func(a, b api.Run) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return open
}

// Runs pages the record, newest first, with open runs as they stand this moment.
func (g *Gate) Runs(page api.RunsInput) ([]api.Run, error) {
	if page.Limit < 0 {
		return nil, api.Errorf(api.CodeInvalid, "The limit must not be negative.")
	}
	stored, err := g.DB.Runs(page)
	runs := make([]api.Run, len(stored))
	for i, run := range stored {
		runs[i] = run.Run
		runs[i].Background = g.hasLeftovers(run.RunID)
		if run.Status.Open() {
			if now, err := g.Run(run.RunID); err == nil {
				runs[i] = now
			}
		}
	}
	return runs, err
}

// ReadLog reads a page of a run's output.
func (g *Gate) ReadLog(ctx context.Context, input api.LogInput) (api.LogPage, error) {
	if input.Wait {
		g.waitForOutput(ctx, input.RunID, input.Offset)
	}
	// The status is read first, so that Done never hides output that came in between.
	run, err := g.Run(input.RunID)
	if err != nil {
		return api.LogPage{}, err
	}
	page, err := g.Logs.Page(input.RunID, input.Offset)
	if api.IsCode(err, api.CodeNotFound) {
		page, err = api.LogPage{}, nil
	}
	page.Done = !run.Status.Open() && page.Next >= page.Size
	return page, err
}

func (g *Gate) waitForOutput(ctx context.Context, runID string, offset int64) {
	g.mu.Lock()
	t := g.tickets[runID]
	if t == nil || t.result != nil {
		g.mu.Unlock()
		return
	}
	changed, begun := t.changed, t.log != nil
	g.mu.Unlock()
	var grown <-chan struct{}
	if begun {
		grown = g.Logs.Grown(runID, offset)
	}
	select {
	case <-changed:
	case <-grown:
	case <-ctx.Done():
	case <-time.After(logWait):
	}
}
