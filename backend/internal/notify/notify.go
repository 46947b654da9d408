// Package notify passes on the system's events about the entries of folders.
//
// Linux gives a user few inotify instances, often 128 for all programs together,
// so there all the watchers of this process share one. Each still hears only of
// the folders that it added, under the names that it gave them.
package notify

import "github.com/fsnotify/fsnotify"

// Listener hears one event or, with lost set, that events were dropped and anything
// may have changed. It must return quickly, and must not call a Watcher's methods.
type Listener func(event fsnotify.Event, lost bool)
