package fingerprint

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"runboard/backend/internal/ignore"
	"runboard/backend/internal/notify"
)

const (
	// settle gathers the events of one save.
	settle = 30 * time.Millisecond
	// pollEvery applies only where the system will not watch the whole tree.
	pollEvery = 5 * time.Second
	// pollShare lengthens that wait, so that all polled trees together take a fiftieth of the time at most.
	pollShare = 50
	// kqueueBudget bounds the files watched, in all trees together, on systems that spend a descriptor on each.
	kqueueBudget = 8000
	// maxPending bounds the names that wait to be looked at. Past it, the whole tree is.
	maxPending = 10_000
)

// These totals are over all the trees that this process watches.
var (
	// descriptors counts the files charged to kqueueBudget.
	descriptors atomic.Int64
	// pollTime is how many nanoseconds it takes to scan each polled tree once.
	pollTime atomic.Int64
)

// share is one watcher's part of a total.
type share int64

// set replaces this part, and gives the new total.
func (s *share) set(total *atomic.Int64, part int64) int64 {
	sum := total.Add(part - int64(*s))
	*s = share(part)
	return sum
}

// Watch calls changed with the tree as it is, and again whenever its
// fingerprint changes, until ctx ends. It does not look into ignored folders,
// and does no work while nothing happens.
func (t *Tree) Watch(ctx context.Context, changed func(*Snapshot)) {
	w := &watcher{tree: t, seen: &Snapshot{}, outdated: true}
	defer w.descriptors.set(&descriptors, 0)
	defer w.pollTime.set(&pollTime, 0)
	events := &inbox{wake: make(chan struct{}, 1)}
	if notifier, err := notify.New(events.put); err == nil {
		defer notifier.Close()
		w.notify = notifier
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	due, pause := true, settle
	for {
		select {
		case <-ctx.Done():
			return
		case <-events.wake:
			if w.anyMatters(events.take()) && !due {
				due = true
				timer.Reset(pause)
			}
		case <-timer.C:
			took := w.scan(ctx, changed)
			// A tree that changes without end gets a quarter of the time at most.
			due, pause = false, min(max(settle, 3*took), pollEvery)
			if w.partial {
				timer.Reset(max(pollEvery, pollShare*time.Duration(w.pollTime.set(&pollTime, int64(took)))))
			} else {
				w.pollTime.set(&pollTime, 0)
			}
		}
	}
}

// inbox holds the names of the events that came while the watcher was busy.
type inbox struct {
	mu    sync.Mutex
	names map[string]bool
	lost  bool
	wake  chan struct{}
}

func (in *inbox) put(event fsnotify.Event, lost bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case lost || len(in.names) >= maxPending:
		in.lost = true
	case in.names == nil:
		in.names = map[string]bool{event.Name: true}
	default:
		in.names[event.Name] = true
	}
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

func (in *inbox) take() (names map[string]bool, lost bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	names, lost = in.names, in.lost
	in.names, in.lost = nil, false
	return names, lost
}

type watcher struct {
	tree *Tree
	// notify is nil if the system would not give a watcher.
	notify interface {
		Add(dir string) error
		Remove(dir string) error
	}
	seen     *Snapshot
	excluded []string
	// folders are those watched, with their rules.
	folders map[string]*ignore.Rules
	// gitDirs are watched too, since a pull can move a submodule and touch no other file.
	gitDirs []string
	// outdated is set when folders may have come or gone; partial, when some cannot be watched.
	outdated, partial     bool
	descriptors, pollTime share
}

// scan reports the tree if it has changed, and gives the time that one look at it took.
func (w *watcher) scan(ctx context.Context, changed func(*Snapshot)) (took time.Duration) {
	if w.outdated {
		// The first scan finds tracked files in ignored folders; the second, what changed before the watch began.
		if listed, err := w.tree.Scan(ctx); err == nil {
			w.outdated = false
			w.watchFolders(listed)
			w.watchGit(listed.gitDirs)
		}
	}
	started := time.Now()
	now, err := w.tree.Scan(ctx)
	took = time.Since(started)
	if err != nil {
		w.outdated, w.partial = true, true
	} else if now != w.seen {
		w.seen = now
		changed(now)
	}
	return took
}

func (w *watcher) watchFolders(listed *Snapshot) {
	before := w.folders
	w.folders, w.excluded = map[string]*ignore.Rules{}, w.tree.excluded()
	w.partial = w.notify == nil || !w.affords(listed)
	if !w.partial {
		w.findFolders(listed)
	}
	// Removals come first: a renamed folder shares its watch with its old name.
	for dir := range before {
		if _, kept := w.folders[dir]; !kept {
			_ = w.notify.Remove(w.tree.abs(dir)) // Fails when the folder took its watch with it.
		}
	}
	for dir := range w.folders {
		if err := w.notify.Add(w.tree.abs(dir)); err != nil && !os.IsNotExist(err) && !os.IsPermission(err) {
			w.partial = true
		}
	}
}

// affords charges the tree to kqueueBudget, and answers false if it does not fit.
func (w *watcher) affords(listed *Snapshot) bool {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" || w.descriptors.set(&descriptors, int64(len(listed.files))) <= kqueueBudget {
		return true
	}
	w.descriptors.set(&descriptors, 0)
	return false
}

// findFolders fills folders with those that are not ignored, and those that hold a listed file all the same.
func (w *watcher) findFolders(listed *Snapshot) {
	w.tree.walk("", ignore.Generated, w.excluded, func(name string, isDir bool, rules *ignore.Rules) bool {
		if !isDir || name != "" && isLinkedWorktree(w.tree.abs(name)) {
			return false
		}
		w.folders[name] = rules
		return true
	})
	for _, f := range listed.files {
		for dir := parent(f.path); dir != ""; dir = parent(dir) {
			if _, watched := w.folders[dir]; watched {
				break
			}
			w.folders[dir] = nil
		}
	}
}

// watchGit ignores failures, which only make a chip late for a change of the index alone.
func (w *watcher) watchGit(dirs []string) {
	if w.notify == nil {
		return
	}
	for _, dir := range w.gitDirs {
		if !slices.Contains(dirs, dir) {
			_ = w.notify.Remove(dir)
		}
	}
	for _, dir := range dirs {
		_ = w.notify.Add(dir)
	}
	w.gitDirs = dirs
}

// anyMatters looks at every name, because each may also show that the folders are outdated.
func (w *watcher) anyMatters(names map[string]bool, lost bool) bool {
	w.outdated = w.outdated || lost
	matters := lost
	for name := range names {
		matters = w.matters(fsnotify.Event{Name: name}) || matters
	}
	return matters
}

func (w *watcher) matters(event fsnotify.Event) bool {
	if slices.Contains(w.gitDirs, filepath.Dir(event.Name)) {
		return filepath.Base(event.Name) == "index" || filepath.Base(event.Name) == "HEAD"
	}
	relative, err := filepath.Rel(w.tree.root, event.Name)
	name := filepath.ToSlash(relative)
	if err != nil || within(w.excluded, name) {
		return false
	}
	if _, watched := w.folders[name]; watched || name == "." || path.Base(name) == ".gitignore" {
		w.outdated = true
		return true
	}
	info, err := os.Lstat(event.Name)
	isDir := err == nil && info.IsDir()
	if !w.seen.Has(name) && w.folders[parent(name)].Match(name, isDir) {
		return false
	}
	w.outdated = w.outdated || isDir
	return true
}

func parent(name string) string {
	if dir := path.Dir(name); dir != "." {
		return dir
	}
	return ""
}
