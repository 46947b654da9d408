// Package runner starts runs, keeps their logs and records their ends. It judges
// nothing: whatever it is given has been allowed.
//
// A run is recorded before it starts. Only so many run at once, and the rest queue
// in order. However a run is ended, its whole process tree ends with it.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/feed"
	"runboard/backend/proc"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

const maxQueued = 256

var (
	errQuit = errors.New("Runboard quit before this run ended.")
	// ErrClosed is the error of a start while the app quits.
	ErrClosed = api.Errorf(api.CodeUnavailable, "Runboard is shutting down. Try again once it is back.")
)

// Parts are what a runner works with.
type Parts struct {
	DB         *store.Store
	Bus        *events.Bus
	Logs       *runlog.Logs
	Masker     *secrets.Masker
	Supervisor *proc.Supervisor
	// Changes hears of each run that was queued, started or ended.
	Changes *feed.Feed[store.Run]
	// Slots gives the number of runs that may go at once.
	Slots func() int
	// Worker is the program to start as the built-in shell.
	Worker string
	// Sandbox starts the runs that are confined. Without one, they fail.
	Sandbox Sandbox
}

// Runner is safe for concurrent use.
type Runner struct {
	parts Parts

	// starting is held from the choice between queue and slot until the run is recorded.
	starting sync.Mutex
	// mu guards what follows, and the fields of every Run. It is never held during a write to the database.
	mu        sync.Mutex
	open      map[string]*Run // by id, until the end is recorded
	shared    map[string]*Run // by share key
	queue     []*Run
	busySlots int
	leftovers map[string]*leftovers

	payloads payloads
	life     context.Context
	end      context.CancelFunc
	working  sync.WaitGroup
}

// New makes a runner. Call Recover before the first Start.
func New(parts Parts) *Runner {
	r := &Runner{parts: parts, open: map[string]*Run{}, shared: map[string]*Run{}, leftovers: map[string]*leftovers{}}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// Recover closes the record of the runs that a crash cut short.
func (r *Runner) Recover() error {
	runs, err := r.parts.DB.UnfinishedRuns()
	if err != nil || len(runs) == 0 {
		return err
	}
	for i, run := range runs {
		runs[i].Status, runs[i].OutputBytes = api.StatusInterrupted, r.parts.Logs.StoredSize(run.RunID)
		runs[i].Error = "Runboard went down before this run ended. Run it again if it is still needed."
	}
	return r.parts.DB.Write(func(tx *store.Tx) error {
		for _, run := range runs {
			if err := tx.UpdateRun(run); err != nil {
				return err
			}
		}
		return nil
	})
}

// Start records a run, and only then starts or queues it. On an error nothing was
// recorded and nothing runs. The run keeps the values of ctx, but does not end with it.
func (r *Runner) Start(ctx context.Context, spec Spec, steps Steps) (*Run, error) {
	r.starting.Lock()
	defer r.starting.Unlock()
	if r.life.Err() != nil {
		return nil, ErrClosed
	}
	takesSlot := !spec.Light && !spec.Record.Service
	r.mu.Lock()
	waiting := len(r.queue)
	queued := takesSlot && (r.busySlots >= r.parts.Slots() || waiting > 0)
	r.mu.Unlock()
	if queued && waiting >= maxQueued {
		return nil, api.Errorf(api.CodeLimit, "%d runs are already queued, which is the limit. Wait for some to end.", maxQueued)
	}

	record, now := spec.Record, time.Now().UTC()
	record.Status, record.CreatedAt, record.StartedAt = api.StatusRunning, now, &now
	if queued {
		record.Status, record.StartedAt = api.StatusQueued, nil
	}
	if err := r.recordStart(record, spec.Cards, steps); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	run := &Run{ID: record.RunID, Spec: spec, runner: r, record: record, cancel: cancel, changed: make(chan struct{})}
	r.mu.Lock()
	r.open[run.ID] = run
	if spec.ShareKey != "" {
		r.shared[spec.ShareKey] = run
	}
	if takesSlot {
		run.slot = make(chan struct{})
		r.queue = append(r.queue, run)
		if queued {
			r.fillSlots()
		} else {
			r.giveSlot()
		}
	}
	r.mu.Unlock()
	r.announce(record)
	r.working.Go(func() {
		defer cancel(nil)
		r.carryOut(ctx, run, record, steps)
	})
	return run, nil
}

func (r *Runner) recordStart(record store.Run, cards []string, steps Steps) error {
	transact := r.parts.DB.Write
	if steps.Durable {
		transact = r.parts.DB.Decide
	}
	err := transact(func(tx *store.Tx) error {
		if steps.Record != nil {
			if err := steps.Record(tx); err != nil {
				return err
			}
		}
		err := tx.AddRun(record)
		for _, card := range cards {
			err = cmp.Or(err, tx.LinkRun(record.RunID, card))
		}
		if !record.Status.Open() {
			err = cmp.Or(err, tx.UpdateRun(record))
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("Nothing ran, because the run could not be recorded. %w", err)
	}
	return nil
}

// RefuseClosing keeps a project open while something runs in it.
func (r *Runner) RefuseClosing(project string) error {
	for _, run := range r.Open() {
		if run.Project == project {
			return api.Errorf(api.CodeConflict, "“%s” is still running in this project. Stop it first.", run.Command)
		}
	}
	return nil
}

// Note records something that happened outside the app as a finished run, with text as its log.
// along is committed together with the record, on the disk itself.
func (r *Runner) Note(record store.Run, text string, along func(*store.Tx) error) error {
	now, code := time.Now().UTC(), 0
	record.Status, record.CreatedAt, record.StartedAt, record.ExitCode = api.StatusFinished, now, &now, &code
	if err := r.recordStart(record, nil, Steps{Record: along, Durable: true}); err != nil {
		return err
	}
	log := r.parts.Logs.Begin(record.RunID, func(api.Output) {})
	_, _ = log.Stdout().Write([]byte(r.parts.Masker.String(text)))
	// The record stands, and the logs go on trying to store what the database refuses.
	_, _ = log.Finish(func(tx *store.Tx) error {
		record.OutputBytes, record.Live = log.Size(), log.Live()
		return tx.UpdateRun(record)
	})
	r.announce(record)
	return nil
}

func (r *Runner) announce(record store.Run) {
	r.parts.Bus.Publish(api.Event{Type: api.EventRun, Project: record.Project, Run: &record.Run})
	r.parts.Bus.Changed("", api.TopicStatus)
	r.parts.Changes.Publish(record)
}

// LimitsChanged starts queued runs if the owner has made room for more, and prunes output if there is less room for that.
func (r *Runner) LimitsChanged() {
	r.parts.Logs.LimitsChanged()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fillSlots()
}

// fillSlots hands free slots to queued runs, oldest first. It needs mu.
func (r *Runner) fillSlots() {
	for len(r.queue) > 0 && r.busySlots < r.parts.Slots() {
		r.giveSlot()
	}
}

// giveSlot lets the first in the queue go. It needs mu.
func (r *Runner) giveSlot() {
	next := r.queue[0]
	r.queue = slices.Delete(r.queue, 0, 1)
	next.hasSlot = true
	r.busySlots++
	close(next.slot)
}

// releaseSlot frees an ended run's slot, or its place in the queue. It needs mu.
func (r *Runner) releaseSlot(run *Run) {
	if run.hasSlot {
		r.busySlots--
	}
	r.queue = slices.DeleteFunc(r.queue, func(queued *Run) bool { return queued == run })
	r.fillSlots()
}

// Close stops every run, and returns once their ends are recorded. No run starts after it.
func (r *Runner) Close() {
	r.starting.Lock()
	r.mu.Lock()
	for _, run := range r.open {
		run.cancel(errQuit)
	}
	r.mu.Unlock()
	r.end()
	r.starting.Unlock()
	r.working.Wait()
}
