package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/runlog"
	"runboard/backend/store"
)

// carryOut takes a recorded run to its recorded end.
func (g *Gate) carryOut(ctx context.Context, t *ticket, project *workspace.Project, call Call, plan *Plan, run store.Run, approved bool) {
	if run.Status == api.StatusQueued {
		if err := g.leaveQueue(ctx, t, project, call, plan, &run, approved); err != nil {
			run.Status, run.Error, run.StartedAt = api.StatusStopped, err.Error(), nil
			if api.IsCode(err, api.CodeRefused) {
				run.Status = api.StatusDenied
			}
			g.finish(t, run, nil, nil, "")
			return
		}
	}
	log := g.Logs.Begin(t.id, func(output api.Output) {
		g.Bus.Publish(api.Event{Type: api.EventOutput, Project: call.Project, Output: &output})
		if plan.action != nil && plan.action.Service && output.Live.Address != "" {
			g.serviceAnswered(t)
		}
	})
	g.mu.Lock()
	t.run, t.log = run, log
	t.wake()
	g.mu.Unlock()

	ended := func(context.Context) {}
	if run.Tree != "" && g.Hooks.Observe != nil {
		ended = g.Hooks.Observe(ctx, project, run, *plan.action)
	}
	limited := ctx
	if plan.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = withTimeLimit(ctx, plan.Timeout)
		defer cancel()
	}
	exit := g.execute(limited, plan, log, Execution{RunID: t.id, Approved: approved})
	if run.Service && exit.process != nil {
		g.whileLingering(limited, exit.process)
	}
	run.DurationMS = time.Since(*run.StartedAt).Milliseconds()
	cause := context.Cause(limited)
	ended(ctx)
	switch {
	case cause == nil:
		run.Status, run.ExitCode = api.StatusFinished, &exit.Code
		run.TreeAfter = g.fingerprint(ctx, project, call.Root, plan)
	case errors.Is(cause, errTimedOut):
		run.Status = api.StatusTimedOut
		run.Error = fmt.Sprintf("It was stopped at its time limit of %s. Pass a larger timeout_seconds, or make it a service action if it should keep running.", plan.Timeout)
	default:
		run.Status, run.Error = api.StatusStopped, cause.Error()
	}
	if exit.process != nil && run.Status != api.StatusFinished {
		exit.process.Stop()
	} else if exit.process != nil {
		g.watchLingering(run, exit.process, run.StartedAt.Add(cmp.Or(plan.Timeout, g.defaultTimeout())))
	}
	g.finish(t, run, log, exit.Payload, plan.note)
}

func (g *Gate) execute(ctx context.Context, plan *Plan, log *runlog.Writer, run Execution) (exit Exit) {
	stdout, stderr := g.Masker.Writer(log.Stdout()), g.Masker.Writer(log.Stderr())
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("run panicked", "run", run.RunID, "panic", fault, "stack", string(debug.Stack()))
			_, _ = fmt.Fprintf(stderr, "runboard: %v\n", fault)
			exit = Exit{Code: 126}
		}
		_, _ = stdout.Close(), stderr.Close()
	}()
	if ctx.Err() != nil {
		return Exit{}
	}
	run.Stdout, run.Stderr = stdout, stderr
	return plan.Execute(ctx, run)
}

// serviceAnswered releases the callers that wait for a service's address.
func (g *Gate) serviceAnswered(t *ticket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !t.addressSeen {
		t.addressSeen = true
		t.wake()
		g.Bus.Changed("", api.TopicStatus)
	}
}

// finish records the end and answers the waiters. If the database refuses,
// they are answered all the same, and the record is tried again until it holds.
func (g *Gate) finish(t *ticket, run store.Run, log *runlog.Writer, payload any, note string) {
	g.mu.Lock()
	if g.shared[t.shareKey] == t {
		delete(g.shared, t.shareKey)
	}
	g.mu.Unlock()

	var excerpt runlog.Excerpt
	var err error
	record := func(tx *store.Tx) error { return tx.UpdateRun(run) }
	if log == nil {
		err = g.DB.Write(record)
	} else {
		excerpt, err = log.Finish(func(tx *store.Tx) error {
			run.OutputBytes, run.Live = log.Size(), log.Live()
			return record(tx)
		})
		run.OutputBytes, run.Live = log.Size(), log.Live()
	}
	result := newResult(run.Run, excerpt)
	result.Payload, result.Note = payload, note

	g.mu.Lock()
	if payload != nil && (t.waiters == 0 || t.detached) {
		g.mu.Unlock()
		g.payloads.keep(t.id, payload)
		g.mu.Lock()
	}
	t.run, t.result = run, &result
	if err == nil {
		delete(g.tickets, t.id)
	}
	g.releaseSlot(t)
	g.mu.Unlock()
	// Features hear first, so that a caller's next step already sees this run's proof.
	g.announce(run)
	g.mu.Lock()
	t.wake()
	g.mu.Unlock()
	if err != nil {
		g.recordLate(t, record, err)
	}
}

func (g *Gate) recordLate(t *ticket, record func(*store.Tx) error, err error) {
	slog.Error("record the end of a run", "run", t.id, "error", err)
	for err != nil {
		select {
		case <-g.closing:
			return
		case <-time.After(time.Second):
			err = g.DB.Write(record)
		}
	}
	g.mu.Lock()
	delete(g.tickets, t.id)
	g.mu.Unlock()
	g.announce(t.run)
}
