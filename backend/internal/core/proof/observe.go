package proof

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/fingerprint"
	"runboard/backend/store"
)

// observe catches an edit that is undone before a run ends, which the fingerprints of its start
// and end would miss. A file that comes and goes is taken for the run's own, because common test
// runners write temporary files beside the code. The function that it returns records the outcome.
func (t *trees) observe(run store.Run, action api.Action) (ended func(context.Context)) {
	observation := t.follow(run.Cwd, action.Paths).Observe(action.Paths)
	t.mu.Lock()
	if i := slices.IndexFunc(t.open, func(open openRun) bool { return open.RunID == run.RunID }); i >= 0 {
		t.open[i].observation = observation
	}
	t.mu.Unlock()
	early, spoiled := t.changedBefore(run, observation.Start)
	return func(ctx context.Context) {
		written := append(observation.Written(), early...)
		if spoiled || len(written) > 0 {
			slices.Sort(written)
			t.markDisturbed(ctx, run.RunID, slices.Compact(written))
		}
	}
}

// changedBefore names the files that changed between a run's fingerprint and the start of its observation.
func (t *trees) changedBefore(run store.Run, observed *fingerprint.Snapshot) (changed []string, spoiled bool) {
	if observed.Sum() == run.Tree {
		return nil, false
	}
	start := t.stored(run.Action, run.Tree)
	if start == nil {
		return nil, true
	}
	changed = slices.DeleteFunc(fingerprint.Changed(start, observed), func(name string) bool { return !start.Has(name) })
	return changed, len(changed) > 0
}

// markDisturbed holds the run's end back until the mark is stored, since without it the run would
// pass for proof. If ctx ends first, the run's end gets no fingerprint, and it is no proof either.
func (t *trees) markDisturbed(ctx context.Context, runID string, files []string) {
	named := append([]string{}, files[:min(len(files), namedFiles)]...)
	for ctx.Err() == nil {
		err := t.DB.Write(func(tx *store.Tx) error { return tx.MarkDisturbed(runID, named) })
		if err == nil {
			return
		}
		slog.Error("record that the code changed under a run", "run", runID, "error", err)
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}
