package runner

import (
	"context"
	"io"
	"slices"
	"sync"
)

// Do does a job with no record, no slot and no time limit of its own. It is for a job that is part of a recorded run.
func (r *Runner) Do(ctx context.Context, job Job, run Execution) Exit {
	if job.Work != nil {
		return job.Work(ctx, run)
	}
	if len(job.Filters) > 0 {
		run.Stderr = &lockedWriter{to: run.Stderr}
	}

	// The filters start from the last, so that each has somewhere to write.
	var filtering sync.WaitGroup
	closeOutput := func() error { return nil }
	for _, filter := range slices.Backward(job.Filters) {
		input, feed := io.Pipe()
		own, closeOwnOutput := run, closeOutput
		own.stdin = input
		filtering.Go(func() {
			if exit := r.runCommand(ctx, own, filter); exit.process != nil {
				exit.process.Stop()
			}
			_, _ = input.Close(), closeOwnOutput()
		})
		run.Stdout, closeOutput = feed, feed.Close
	}
	if job.MergeErrors {
		run.Stderr = run.Stdout
	}
	exit := r.runCommand(ctx, run, job.Command)
	_ = closeOutput()
	filtering.Wait()
	return exit
}

// lockedWriter lets several processes share one writer.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(text)
}
