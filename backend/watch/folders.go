package watch

import (
	"errors"
	"path/filepath"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"runboard/backend/internal/notify"
)

// structural events change what a name stands for.
const structural = fsnotify.Create | fsnotify.Remove | fsnotify.Rename

// set is a set of clean absolute paths.
type set map[string]bool

// covers reports whether the set holds path or a folder above it.
func (s set) covers(path string) bool {
	for !s[path] {
		parent := filepath.Dir(path)
		if parent == path {
			return false
		}
		path = parent
	}
	return true
}

// folders are the system's watches, by real path, shared by all targets.
type folders struct {
	notifier *notify.Watcher
	watched  set
	// exhausted is set once the system has run out of watches.
	exhausted error
}

func (f *folders) add(dir string) bool {
	if f.watched[dir] {
		return true
	}
	err := f.notifier.Add(dir)
	if err == nil {
		f.watched[dir] = true
	} else if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		f.exhausted = err
	}
	return err == nil
}

func (f *folders) drop(unwanted func(dir string) bool) {
	for dir := range f.watched {
		if unwanted(dir) {
			// The system has already dropped the watch of a deleted folder.
			_ = f.notifier.Remove(dir)
			delete(f.watched, dir)
		}
	}
}
