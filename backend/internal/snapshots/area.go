package snapshots

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"runboard/backend/fingerprint/stamp"
)

const (
	// maxAreas bounds the areas that are remembered and watched. Each tree has two or three.
	maxAreas = 64
	// maxHeard bounds the paths that wait for the next snapshot. Past it, that snapshot looks at everything.
	maxHeard = 100_000
	// recheckShare spaces the looks at every file so that they take this fraction of the time at most.
	recheckShare = 1000
)

// area is a folder whose latest snapshot is remembered, so that the next one reads only what changed.
type area struct {
	areaKey
	store *Store
	// used is guarded by the store's mu.
	used time.Time

	// mu makes snapshots take turns, and guards the fields up to heardMu.
	mu   sync.Mutex
	top  *item
	info fs.FileInfo
	// watcher is nil while every snapshot must look at every file.
	watcher *watcher
	// recheckAt is when to look at every file again, and to try again for a watcher.
	recheckAt time.Time
	// forgotten areas are no longer watched, because nothing would close their watcher.
	forgotten bool
	// linked holds the files that have other names, since a write through another name raises no event here.
	linked map[string]stamp.Stamp
	// ruleFiles and indexes decided what is kept, and may lie outside the area. They are known by absolute path.
	ruleFiles map[string]stamp.Stamp
	indexes   map[string]*tracked

	heardMu sync.Mutex
	heard   map[string]fsnotify.Op
	lost    bool
}

type areaKey struct {
	path string
	// git is set for a git folder, in which everything is kept.
	git bool
}

// area gives the area for a key, and forgets the one that has gone unused longest if there are too many.
func (s *Store) area(key areaKey) *area {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.areas[key]
	if a == nil {
		if len(s.areas) >= maxAreas {
			s.forget(slices.MinFunc(slices.Collect(maps.Values(s.areas)), func(a, b *area) int { return a.used.Compare(b.used) }).areaKey)
		}
		a = &area{areaKey: key, store: s}
		s.areas[key] = a
	}
	a.used = time.Now()
	return a
}

// forget needs mu.
func (s *Store) forget(key areaKey) {
	a := s.areas[key]
	delete(s.areas, key)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.forgotten = true
	a.unwatch()
}

func (a *area) unwatch() {
	if a.watcher != nil {
		a.watcher.close()
		a.watcher = nil
	}
}

func (a *area) latest() entry {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.top == nil {
		return entry{}
	}
	return a.top.entry
}

func (a *area) hear(event fsnotify.Event, lost bool) {
	a.heardMu.Lock()
	defer a.heardMu.Unlock()
	if lost || len(a.heard) >= maxHeard || event.Name == a.path && event.Op != fsnotify.Chmod {
		a.lost = true
		return
	}
	if a.heard == nil {
		a.heard = map[string]fsnotify.Op{}
	}
	a.heard[strings.TrimPrefix(strings.TrimPrefix(event.Name, a.path), "/")] |= event.Op
}

// take gives the area's folder as it is now, or an absent entry if it is no folder.
// With whole set, it fails rather than leave out files for lack of room.
func (a *area) take(ctx context.Context, whole bool) (entry, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	info, err := os.Lstat(a.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		a.unwatch()
		a.top, a.recheckAt = nil, time.Time{}
		return entry{}, nil
	}
	if err != nil {
		return entry{}, err
	}
	limit := a.store.options.Limit()
	if whole && (a.top == nil || a.top.overflows) {
		// Counting first gives the answer for a tree that is too large without copying any of it.
		counting := a.newScan(ctx, nil)
		counting.counting = true
		if _, err := counting.run(info, true); err != nil {
			return entry{}, err
		}
	}
	heard, everything := a.changes()
	everything = everything || a.top == nil || a.top.overflows || !os.SameFile(info, a.info)
	if everything || len(heard) > 0 {
		if err := a.refresh(ctx, info, heard, everything); err != nil {
			// What was heard has been taken, so the next snapshot must not rely on it.
			a.hear(fsnotify.Event{}, true)
			return entry{}, err
		}
	}
	if whole && a.top.overflows {
		return entry{}, tooLarge(limit)
	}
	return a.top.entry, nil
}

// changes takes the paths that may have changed since the last snapshot, or says that any may have.
func (a *area) changes() (heard map[string]fsnotify.Op, everything bool) {
	if a.watcher != nil {
		a.watcher.flush()
	}
	a.heardMu.Lock()
	heard, everything = a.heard, a.lost
	a.heard, a.lost = nil, false
	a.heardMu.Unlock()
	if everything || a.watcher == nil || time.Now().After(a.recheckAt) {
		return heard, true
	}
	for name, known := range a.ruleFiles {
		if stampOf(name) != known {
			return heard, true
		}
	}
	add := func(name string, op fsnotify.Op) {
		if heard == nil {
			heard = map[string]fsnotify.Op{}
		}
		heard[name] |= op
	}
	for name, index := range a.indexes {
		if stampOf(name) != index.stamp {
			delete(a.indexes, name)
			for dir := range index.askedBy {
				add(dir, fsnotify.Chmod)
			}
		}
	}
	for name, known := range a.linked {
		info, err := os.Lstat(a.abs(name))
		if err != nil || !known.Vouches(info) {
			delete(a.linked, name)
			add(name, fsnotify.Write)
		}
	}
	return heard, false
}

func (a *area) refresh(ctx context.Context, info fs.FileInfo, heard map[string]fsnotify.Op, everything bool) error {
	started := time.Now()
	due := started.After(a.recheckAt)
	if everything {
		a.linked, a.ruleFiles, a.indexes = map[string]stamp.Stamp{}, map[string]stamp.Stamp{}, map[string]*tracked{}
		if a.watcher == nil && due && !a.forgotten && !a.store.options.Unwatched {
			a.watcher = newWatcher(a.hear)
		}
	}
	s := a.newScan(ctx, heard)
	top, err := s.run(info, everything)
	if err != nil {
		return err
	}
	a.top, a.info = top, info
	if everything && (due || a.watcher != nil) {
		a.recheckAt = time.Now().Add(max(time.Minute, time.Since(started)*recheckShare))
	}
	if s.newLink && !everything {
		// The file's other names changed with it, and only a look at every file finds them.
		return a.refresh(ctx, info, nil, true)
	}
	return nil
}

func (a *area) abs(name string) string { return filepath.Join(a.path, filepath.FromSlash(name)) }

// stampOf gives a stamp that is only good for comparing. It is zero for a missing file.
func stampOf(name string) stamp.Stamp {
	info, err := os.Lstat(name)
	if err != nil {
		return stamp.Stamp{}
	}
	return stamp.Of(info, time.Unix(0, 0))
}
