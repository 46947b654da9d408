package runner

import (
	"context"
	"fmt"
	"slices"

	"runboard/backend/api"
	"runboard/backend/runlog"
)

// Get finds a run, open or recorded, as it stands this moment.
func (r *Runner) Get(runID string) (run api.Run, found bool, err error) {
	if open := r.Find(runID); open != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		return open.view(), true, nil
	}
	stored, found, err := r.parts.DB.Run(runID)
	stored.Background = r.hasLeftovers(runID)
	return stored.Run, found, err
}

// Open lists the runs that are queued or running, oldest first.
func (r *Runner) Open() []api.Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	var open []api.Run
	for _, run := range r.open {
		if run.result == nil {
			open = append(open, run.view())
		}
	}
	slices.SortFunc(open, func(a, b api.Run) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return open
}

// List pages the record, newest first, with open runs as they stand this moment.
func (r *Runner) List(page api.RunsInput) ([]api.Run, error) {
	if page.Limit < 0 {
		return nil, api.Errorf(api.CodeInvalid, "The limit must not be negative.")
	}
	stored, err := r.parts.DB.Runs(page)
	runs := make([]api.Run, len(stored))
	for i, run := range stored {
		runs[i] = run.Run
		runs[i].Background = r.hasLeftovers(run.RunID)
		if !run.Status.Open() {
			continue
		}
		if now, found, _ := r.Get(run.RunID); found {
			runs[i] = now
		}
	}
	return runs, err
}

// ResultOf answers for a run in any state, with the output that it has.
func (r *Runner) ResultOf(run api.Run) Result {
	var excerpt runlog.Excerpt
	if run.StartedAt != nil {
		excerpt, _ = r.parts.Logs.Excerpt(run.RunID) // A run that printed nothing before a crash has no log.
	}
	result := newResult(run, excerpt)
	result.Payload = r.payloads.of(run.RunID)
	return result
}

func newResult(run api.Run, excerpt runlog.Excerpt) Result {
	result := api.RunResult{
		Status: run.Status, ExitCode: run.ExitCode, DurationMS: run.DurationMS, RunID: run.RunID, Cwd: run.Cwd, Error: run.Error,
		Truncated: excerpt.Truncated, Stdout: excerpt.Stdout, Stderr: excerpt.Stderr, Sandbox: run.Sandbox, Blocked: howToAsk(run.Blocked),
	}
	if run.Changes != nil && len(run.Changes.First) > 0 {
		result.Changed = &run.Changes.First
	}
	again := fmt.Sprintf("Call read_run with run_id %s to keep waiting.", run.RunID)
	switch {
	case run.Status == api.StatusPending:
		result.Error = "This waits for the owner's approval in Runboard. " + again + " Do not run it another way."
	case run.Status == api.StatusQueued:
		result.Note = "Other runs fill every slot. " + again
	case run.WaitsFor != "" && !run.Service:
		result.Note = "It waits for the owner to allow " + run.WaitsFor + ". " + again
	case run.Status == api.StatusRunning && run.Service:
		result.Address = run.Live.Address
		result.Note = "This service keeps running. read_run with wait_seconds 0 shows its output; stop_run ends it."
		if run.Sandbox == api.ConfinedInside {
			result.Note += " address is for the owner's browser; your commands reach it at the address that it printed."
		}
	case run.Status == api.StatusRunning:
		result.Note = "Still running. " + again
	}
	return Result{RunResult: result}
}

// Page reads a run's output from an offset. Pass the run as it stood before this call, so that Done never hides output that came in between.
func (r *Runner) Page(run api.Run, offset int64) (api.LogPage, error) {
	page, err := r.parts.Logs.Page(run.RunID, offset)
	if api.IsCode(err, api.CodeNotFound) {
		page, err = api.LogPage{}, nil
	}
	page.Done = !run.Status.Open() && page.Next >= page.Size
	return page, err
}

// Lines gives a page of a run's output from a line on, or those of its lines that match grep.
func (r *Runner) Lines(runID string, fromLine int64, grep string) (text string, nextLine int64, err error) {
	return r.parts.Logs.Lines(runID, max(fromLine, 1), grep)
}

// Search looks through a run's whole output.
func (r *Runner) Search(input api.LogSearchInput) (api.LogMatches, error) {
	return r.parts.Logs.Search(input)
}

// AwaitOutput returns once an open run has output past offset or changes its status, or ctx ends.
func (r *Runner) AwaitOutput(ctx context.Context, runID string, offset int64) {
	r.mu.Lock()
	run := r.open[runID]
	if run == nil || run.result != nil {
		r.mu.Unlock()
		return
	}
	changed, begun := run.changed, run.log != nil
	r.mu.Unlock()
	var grown <-chan struct{}
	if begun {
		grown = r.parts.Logs.Grown(runID, offset)
	}
	select {
	case <-changed:
	case <-grown:
	case <-ctx.Done():
	}
}
