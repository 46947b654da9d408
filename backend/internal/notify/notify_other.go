//go:build !linux

package notify

import "github.com/fsnotify/fsnotify"

// Watcher is a set of watched folders. It is safe for concurrent use.
type Watcher struct {
	*fsnotify.Watcher
	drained chan struct{}
}

// New makes a watcher that has no folders yet.
func New(hear Listener) (*Watcher, error) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{system, make(chan struct{})}
	go w.drain(hear)
	return w, nil
}

// drain never pauses, because adding a folder can block while an event is undelivered.
func (w *Watcher) drain(hear Listener) {
	defer close(w.drained)
	for {
		select {
		case event, open := <-w.Events:
			if !open {
				return
			}
			hear(event, false)
		case _, open := <-w.Errors:
			if !open {
				return
			}
			hear(fsnotify.Event{}, true)
		}
	}
}

// Close ends all watches. The listener is not called after it returns.
func (w *Watcher) Close() {
	_ = w.Watcher.Close()
	<-w.drained
}
