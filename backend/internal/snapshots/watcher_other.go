//go:build !linux

package snapshots

import (
	"io/fs"

	"runboard/backend/internal/notify"
)

// watcher is never made on these systems. Their watchers cannot say that every change
// so far has been reported, so each snapshot looks at every file.
type watcher struct{}

func newWatcher(notify.Listener) *watcher { return nil }

func (*watcher) add(string) bool { return false }
func (*watcher) remove(string)   {}
func (*watcher) flush()          {}
func (*watcher) close()          {}

// hasOtherNames matters only to a watcher.
func hasOtherNames(fs.FileInfo) bool { return false }
