package fingerprint

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle gathers the events of one save.
	settle = 30 * time.Millisecond
	// pollEvery applies only where the system will not watch the whole tree.
	pollEvery = 5 * time.Second
	// kqueueBudget bounds the files watched on systems that spend a descriptor on each.
	kqueueBudget = 4000
)

// Watch calls changed with the tree as it is, and again whenever its
// fingerprint changes, until ctx ends. It does not look into ignored folders,
// and does no work while nothing happens.
func (t *Tree) Watch(ctx context.Context, changed func(*Snapshot)) {
	w := &watcher{tree: t, seen: &Snapshot{}, outdated: true}
	var events <-chan fsnotify.Event
	var failures <-chan error
	if notify, err := fsnotify.NewBufferedWatcher(256); err == nil {
		defer notify.Close()
		w.notify, events, failures = notify, notify.Events, notify.Errors
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	due, pause := true, settle
	for {
		matters := true
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			matters = w.matters(event)
		case <-failures:
			w.outdated = true
		case <-timer.C:
			started := time.Now()
			w.scan(ctx, changed)
			// A tree that changes without end gets a quarter of the time at most.
			due, matters, pause = false, false, min(max(settle, 3*time.Since(started)), pollEvery)
			if w.partial {
				timer.Reset(pollEvery)
			}
		}
		if matters && !due {
			due = true
			timer.Reset(pause)
		}
	}
}

type watcher struct {
	tree     *Tree
	notify   *fsnotify.Watcher
	seen     *Snapshot
	excluded []string
	// folders are those watched, with their rules.
	folders map[string]*ignores
	// outdated is set when folders may have come or gone; partial, when some cannot be watched.
	outdated, partial bool
}

func (w *watcher) scan(ctx context.Context, changed func(*Snapshot)) {
	if w.outdated {
		// The first scan finds tracked files in ignored folders; the second, what changed before the watch began.
		if listed, err := w.tree.Scan(ctx); err == nil {
			w.outdated = false
			w.watchFolders(listed)
		}
	}
	now, err := w.tree.Scan(ctx)
	if err != nil {
		w.outdated, w.partial = true, true
		return
	}
	if now != w.seen {
		w.seen = now
		changed(now)
	}
}

func (w *watcher) watchFolders(listed *Snapshot) {
	before := w.folders
	w.folders, w.excluded = map[string]*ignores{}, w.tree.excluded()
	w.partial = w.notify == nil || runtime.GOOS != "linux" && runtime.GOOS != "windows" && len(listed.files) > kqueueBudget
	if w.partial {
		return
	}
	w.tree.walk("", withoutGit, w.excluded, func(name string, isDir bool, rules *ignores) bool {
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

func (w *watcher) matters(event fsnotify.Event) bool {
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
	if !w.seen.Has(name) && w.folders[parent(name)].match(name, isDir) {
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
