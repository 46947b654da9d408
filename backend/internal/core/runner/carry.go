package runner

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"runboard/backend/api"
	"runboard/backend/runlog"
	"runboard/backend/store"
)

// carryOut takes a recorded run to its recorded end.
func (r *Runner) carryOut(ctx context.Context, run *Run, record store.Run, steps Steps) {
	over, err := r.getReady(ctx, run, &record, steps)
	if err != nil {
		record.Status, record.Error, record.StartedAt = api.StatusStopped, r.parts.Masker.String(err.Error()), nil
		if api.IsCode(err, api.CodeRefused) {
			record.Status = api.StatusDenied
		}
		r.finish(run, record, nil, nil)
		return
	}
	cell := r.admit(run, record)
	log := r.beginLog(run, record, cell)
	ended := func(context.Context, *store.Run) {}
	if steps.Observe != nil {
		ended = steps.Observe(ctx, record)
	}

	limited, cancel := withTimeLimit(ctx, run.Spec.Timeout, func() bool { return r.isHeld(run) })
	defer cancel()
	exit := r.execute(limited, run, log, cell)
	if record.Service && exit.process != nil {
		whileLingering(limited, exit.process)
	}
	record.DurationMS = time.Since(*record.StartedAt).Milliseconds()
	switch cause := context.Cause(limited); {
	case cause == nil:
		record.Status, record.ExitCode = api.StatusFinished, &exit.Code
	case errors.Is(cause, errTimedOut):
		record.Status = api.StatusTimedOut
		record.Error = fmt.Sprintf("It was stopped at its time limit of %s. Pass a larger timeout_seconds, or make it a service action if it should keep running.", run.Spec.Timeout)
	default:
		record.Status, record.Error = api.StatusStopped, cause.Error()
	}
	ended(ctx, &record)
	if cell != nil {
		cell.End(&record, func() (stdout, stderr string) {
			excerpt, _ := r.parts.Logs.Excerpt(run.ID) // With no output there is only less to go by.
			return excerpt.Stdout, excerpt.Stderr
		})
	}

	if exit.process != nil && record.Status == api.StatusFinished {
		r.watchLeftovers(record, exit.process, record.StartedAt.Add(run.Spec.LeftoverLife))
	} else if exit.process != nil {
		exit.process.Stop()
	}
	over(ctx, &record)
	r.finish(run, record, log, exit.Payload)
}

// getReady takes a run through the queue, if it is in it, and through its starter's preparation.
func (r *Runner) getReady(ctx context.Context, run *Run, record *store.Run, steps Steps) (over func(context.Context, *store.Run), err error) {
	if record.Status == api.StatusQueued {
		if err := r.leaveQueue(ctx, run, record, steps); err != nil {
			return nil, err
		}
	}
	if steps.Prepare == nil {
		return func(context.Context, *store.Run) {}, nil
	}
	return steps.Prepare(ctx)
}

// leaveQueue waits for a slot, and records the start.
func (r *Runner) leaveQueue(ctx context.Context, run *Run, record *store.Run, steps Steps) error {
	select {
	case <-run.slot:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if steps.LeaveQueue != nil {
		if err := steps.LeaveQueue(ctx, record); err != nil {
			return err
		}
	}
	now := time.Now().UTC()
	record.Status, record.StartedAt = api.StatusRunning, &now
	if err := r.parts.DB.Write(func(tx *store.Tx) error { return tx.UpdateRun(*record) }); err != nil {
		return err
	}
	r.mu.Lock()
	run.record = *record
	r.mu.Unlock()
	r.announce(*record)
	return nil
}

func (r *Runner) beginLog(run *Run, record store.Run, cell Cell) *runlog.Writer {
	log := r.parts.Logs.Begin(run.ID, func(output api.Output) {
		if cell != nil {
			output.Live.Address = cell.OwnersAddress(output.Live.Address)
		}
		r.parts.Bus.Publish(api.Event{Type: api.EventOutput, Project: record.Project, Output: &output})
		if record.Service && output.Live.Address != "" {
			r.serviceAnswered(run)
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	run.log = log
	run.wake()
	return log
}

// serviceAnswered releases the callers that wait for a service's address.
func (r *Runner) serviceAnswered(run *Run) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !run.addressSeen {
		run.addressSeen = true
		run.wake()
		r.parts.Bus.Changed("", api.TopicStatus)
	}
}

// execute does the job, with its output masked. A panic in it fails the run and not the app.
func (r *Runner) execute(ctx context.Context, run *Run, log *runlog.Writer, cell Cell) (exit Exit) {
	stdout := r.parts.Masker.Writer(alsoTo(ctx, log.Stdout(), run.Spec.Terminals, false))
	stderr := r.parts.Masker.Writer(alsoTo(ctx, log.Stderr(), run.Spec.Terminals, true))
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("run panicked", "run", run.ID, "panic", fault, "stack", string(debug.Stack()))
			_, _ = fmt.Fprintf(stderr, "runboard: %v\n", fault)
			exit = Exit{Code: 126}
		}
		_, _ = stdout.Close(), stderr.Close()
	}()
	if ctx.Err() != nil {
		return Exit{}
	}
	return r.doForTerminals(ctx, run.Spec, Execution{RunID: run.ID, Stdout: stdout, Stderr: stderr, cell: cell})
}

// finish records the end and answers the waiters. If the database refuses,
// they are answered all the same, and the record is tried again until it holds.
func (r *Runner) finish(run *Run, record store.Run, log *runlog.Writer, payload any) {
	r.mu.Lock()
	run.unshare()
	r.mu.Unlock()

	var excerpt runlog.Excerpt
	var err error
	update := func(tx *store.Tx) error { return tx.UpdateRun(record) }
	if log == nil {
		err = r.parts.DB.Write(update)
	} else {
		excerpt, err = log.Finish(func(tx *store.Tx) error {
			record.OutputBytes, record.Live = log.Size(), log.Live()
			return update(tx)
		})
		record.OutputBytes, record.Live = log.Size(), log.Live()
	}
	result := newResult(record.Run, excerpt)
	result.Payload, result.Note = payload, run.Spec.Note

	r.mu.Lock()
	somebodyMayComeBack := run.waiters == 0 || run.awaitedLater
	r.mu.Unlock()
	if payload != nil && somebodyMayComeBack {
		r.payloads.keep(run.ID, payload)
	}

	r.mu.Lock()
	run.record, run.result = record, &result
	if err == nil {
		delete(r.open, run.ID)
	}
	r.releaseSlot(run)
	r.mu.Unlock()
	// Other parts hear first, so that a caller's next step already sees this run's proof.
	r.announce(record)
	r.mu.Lock()
	run.wake()
	r.mu.Unlock()
	if err != nil {
		r.recordLate(record, err)
	}
}

func (r *Runner) recordLate(record store.Run, err error) {
	slog.Error("record the end of a run", "run", record.RunID, "error", err)
	for err != nil {
		select {
		case <-r.life.Done():
			return
		case <-time.After(time.Second):
			err = r.parts.DB.Write(func(tx *store.Tx) error { return tx.UpdateRun(record) })
		}
	}
	r.mu.Lock()
	delete(r.open, record.RunID)
	r.mu.Unlock()
	r.announce(record)
}
