// Package undo records what changes while a confined run runs, shows it to the owner, and puts it back.
//
// The gate calls Check before it lets a line run unasked, and Begin just before the run starts.
// The files are kept by package snapshots. This part ties them to runs, masks secrets in what it
// shows, and records each undo in the history.
package undo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/datadir"
	"runboard/backend/events"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/snapshots"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// firstPaths is how many changed paths a run's record and answer name.
const firstPaths = 20

// Parts are what undo works with.
type Parts struct {
	DB       *store.Store
	Bus      *events.Bus
	Masker   *secrets.Masker
	Settings func() api.Settings
	Dir      datadir.Dir
	// Changed, if set, hears of the files that changed during each run.
	Changed *feed.Feed[feed.FilesChanged]
}

// Undo is safe for concurrent use.
type Undo struct {
	parts Parts
	// applying makes undos take turns, from reading a run's steps to recording the new one.
	applying sync.Mutex

	mu sync.Mutex
	// snapshots is opened on first use, so an app that confines nothing keeps none.
	snapshots *snapshots.Store
	closed    bool
}

// New makes the part. Call Start before the first run.
func New(parts Parts) *Undo { return &Undo{parts: parts} }

func (u *Undo) dir() string { return u.parts.Dir.Path("snapshots") }

func (u *Undo) limit() int64 { return int64(u.parts.Settings().SnapshotsMiB) << 20 }

func (u *Undo) open() (*snapshots.Store, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.closed {
		return nil, api.Errorf(api.CodeUnavailable, "Runboard is shutting down.")
	}
	if u.snapshots != nil {
		return u.snapshots, nil
	}
	opened, err := snapshots.Open(snapshots.Options{Dir: u.dir(), Limit: u.limit, Private: string(u.parts.Dir)})
	if err != nil {
		return nil, fmt.Errorf("%w. If that folder is damaged, delete it: only the undo of earlier runs is lost", err)
	}
	u.snapshots = opened
	return opened, nil
}

// openIfUsed gives nil if no snapshot was ever taken, or if they cannot be opened. The next run reports the latter.
func (u *Undo) openIfUsed() *snapshots.Store {
	if _, err := os.Stat(u.dir()); err != nil {
		return nil
	}
	kept, err := u.open()
	if err != nil {
		slog.Error("open the snapshots", "error", err)
	}
	return kept
}

// Check says why the working tree at root cannot be snapshotted now, or gives nil if it can.
// It takes microseconds for an unchanged tree, but the first call for a tree copies it.
func (u *Undo) Check(ctx context.Context, root string) error {
	kept, err := u.open()
	if err != nil {
		return err
	}
	return kept.Check(ctx, root)
}

// Begin snapshots the working tree at root just before a run starts. On an error the run could not be undone.
// Otherwise call end once, when the run is over, and put its result in the Changes of the run's record.
// That result is nil if nothing changed. end does its work even if its context has ended, as a stopped run's has.
func (u *Undo) Begin(ctx context.Context, runID, root string) (end func(context.Context) *api.RunChanges, err error) {
	kept, err := u.open()
	if err != nil {
		return nil, err
	}
	span, err := kept.Begin(ctx, runID, root)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) *api.RunChanges {
		changes, err := span.End(context.WithoutCancel(ctx))
		if err != nil && len(changes) == 0 {
			slog.Error("snapshot after a run", "run", runID, "error", err)
			return &api.RunChanges{State: api.UndoNone, Error: u.parts.Masker.String(fmt.Sprintf(
				"What changed is not known, because %v. The snapshot from before the run is kept, and Runboard tries again when it next starts.", err))}
		}
		u.announce(runID, changes)
		return u.summarize(changes)
	}, nil
}

// announce names a folder only if the files in it are not known.
func (u *Undo) announce(runID string, changes []snapshots.Change) {
	var paths []string
	for _, change := range changes {
		if !change.Git && (!strings.HasSuffix(change.Path, "/") || change.Hold == snapshots.NotKept) {
			paths = append(paths, change.Path)
		}
	}
	if len(paths) > 0 && u.parts.Changed != nil {
		u.parts.Changed.Publish(feed.FilesChanged{RunID: runID, Paths: paths})
	}
}

func (u *Undo) summarize(changes []snapshots.Change) *api.RunChanges {
	if len(changes) == 0 {
		return nil
	}
	summary := &api.RunChanges{State: api.UndoNone}
	for i, change := range changes {
		if change.Git {
			summary.Git++
		} else {
			summary.Files++
		}
		if i < firstPaths {
			summary.First = append(summary.First, u.parts.Masker.String(change.Path))
		}
	}
	return summary
}

// Start completes the records of the runs and undos that a crash cut short. Call it after the runner has closed those runs.
func (u *Undo) Start() error {
	kept := u.openIfUsed()
	if kept == nil {
		return nil
	}
	recovered, err := kept.Recover(context.Background())
	if err != nil {
		slog.Error("snapshot after an interrupted run", "error", err)
	}
	for runID, changes := range recovered {
		u.announce(runID, changes)
		err := u.parts.DB.Write(func(tx *store.Tx) error { return tx.SetRunChanges(runID, u.summarize(changes)) })
		if err != nil {
			return err
		}
	}
	unfinished, err := u.parts.DB.UnfinishedUndos()
	for _, step := range unfinished {
		err = errors.Join(err, u.settleInterrupted(kept, step))
	}
	return err
}

// LimitChanged drops the oldest snapshots if they no longer fit.
func (u *Undo) LimitChanged() {
	kept := u.openIfUsed()
	if kept == nil || kept.Size() <= u.limit() {
		return
	}
	if err := kept.Trim(); err != nil {
		slog.Error("drop old snapshots", "error", err)
	}
	u.parts.Bus.Changed("", api.TopicUndo)
}

// Close waits for an undo in progress. Call it once every run has ended.
func (u *Undo) Close() {
	u.applying.Lock()
	defer u.applying.Unlock()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.closed = true
	if u.snapshots == nil {
		return
	}
	if err := u.snapshots.Close(); err != nil {
		slog.Error("close the snapshots", "error", err)
	}
}
