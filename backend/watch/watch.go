// Package watch reports changes to files and folders, which need not exist yet.
//
// It watches folders and never files, so a target survives an editor's
// rename-on-save and being deleted and made again. Watches are in place before
// a change is reported: a caller that rereads on each report misses nothing.
// While nothing changes, nothing runs.
package watch

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"runboard/backend/api"
	"runboard/backend/internal/notify"
)

const (
	quietTime   = 15 * time.Millisecond
	longestWait = 100 * time.Millisecond
	// Past maxPending paths, a burst is reported as a change of the targets themselves.
	maxPending = 10_000
)

// Target is a file, or a folder with the entries in it.
type Target struct {
	Path string
	// Recursive includes subfolders. Links to folders inside it are not followed.
	Recursive bool
	// Skip, if set, leaves out a subfolder, given by its path under Path.
	Skip func(dir string) bool
}

// Watcher watches a fixed set of targets.
type Watcher struct {
	folders  *folders
	trees    []*tree
	onChange func(paths []string)

	mu      sync.Mutex
	pending burst

	wake    chan struct{}
	closed  chan struct{}
	once    sync.Once
	workers sync.WaitGroup
}

// burst is what happened since the last report.
type burst struct {
	events   map[string]fsnotify.Op
	overflow bool
}

// New starts watching. onChange gets sorted absolute paths, spelled as under the
// targets' paths; a target's own path means that anything in it may have changed.
// It is called from one goroutine.
func New(targets []Target, onChange func(paths []string)) (*Watcher, error) {
	w := &Watcher{onChange: onChange, wake: make(chan struct{}, 1), closed: make(chan struct{})}
	notifier, err := notify.New(w.note)
	if err != nil {
		return nil, cannotWatch(err)
	}
	w.folders = &folders{notifier: notifier, watched: set{}}
	for _, target := range targets {
		if target.Path, err = filepath.Abs(target.Path); err == nil {
			t := &tree{Target: target, folders: w.folders}
			t.rebuild()
			w.trees = append(w.trees, t)
			err = w.folders.exhausted
		}
		if err != nil {
			w.Close()
			return nil, cannotWatch(err)
		}
	}
	w.workers.Go(w.deliver)
	return w, nil
}

func cannotWatch(err error) error {
	return api.Errorf(api.CodeUnavailable, "Files cannot be watched for changes: %w. Raise the system's limit on watches (fs.inotify on Linux) or on open files.", err)
}

// Close stops watching. It waits for a running onChange, so onChange must not
// call it, nor need a lock that its caller holds.
func (w *Watcher) Close() {
	w.once.Do(func() {
		close(w.closed)
		w.folders.notifier.Close()
	})
	w.workers.Wait()
}

// note adds an event to the pending burst.
func (w *Watcher) note(event fsnotify.Event, lost bool) {
	w.mu.Lock()
	if lost || w.pending.overflow || len(w.pending.events) >= maxPending {
		w.pending = burst{overflow: true}
	} else {
		if w.pending.events == nil {
			w.pending.events = map[string]fsnotify.Op{}
		}
		w.pending.events[filepath.Clean(event.Name)] |= event.Op
	}
	w.mu.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *Watcher) deliver() {
	for w.awaitBurst() {
		w.mu.Lock()
		happened := w.pending
		w.pending = burst{}
		w.mu.Unlock()
		if paths := w.apply(happened); len(paths) > 0 {
			w.onChange(paths)
		}
	}
}

// awaitBurst returns once events have come and paused, or false on Close.
func (w *Watcher) awaitBurst() bool {
	var quiet, deadline <-chan time.Time
	for {
		select {
		case <-w.closed:
			return false
		case <-w.wake:
			quiet = time.After(quietTime)
			if deadline == nil {
				deadline = time.After(longestWait)
			}
		case <-quiet:
			return true
		case <-deadline:
			return true
		}
	}
}

// apply brings the watches up to date and lists what changed.
func (w *Watcher) apply(happened burst) []string {
	// A watch follows its folder, not its name, so that of a moved or replaced folder must go.
	replaced := set{}
	for path, op := range happened.events {
		if op.Has(structural) {
			replaced[path] = true
		}
	}
	if happened.overflow || len(replaced) > 0 {
		w.folders.drop(func(dir string) bool { return happened.overflow || replaced.covers(dir) })
	}
	changed := set{}
	for _, t := range w.trees {
		t.update(happened, replaced, changed)
	}
	if len(replaced) > 0 {
		w.folders.drop(func(dir string) bool {
			return !slices.ContainsFunc(w.trees, func(t *tree) bool { return t.needs(dir) })
		})
	}
	return slices.Sorted(maps.Keys(changed))
}
