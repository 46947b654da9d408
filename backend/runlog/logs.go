// Package runlog keeps what runs print. Writing takes bounded memory, never
// waits for a reader and never fails; output is on disk within a second. A log
// past its limit keeps its start and its end, and offsets and line numbers
// always count what was printed, so they hold across the gap.
//
// A live log is segment files plus its end in memory. A finished one is a row
// with that end, plus the segments, which become compressed chunks in the background.
package runlog

import (
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"

	"runboard/backend/api"
	"runboard/backend/store"
)

const spoolPrefix = "run-"

// Logs holds the output of all runs. A run that it does not know has printed nothing.
type Logs struct {
	dir    string
	db     *store.Store
	limits func() (perRun, total int64)

	// usage is never below what the stored logs take up.
	usage    atomic.Int64
	finishes atomic.Int64

	wake    chan struct{}
	closing chan struct{}
	closed  chan struct{}
	close   sync.Once

	mu      sync.Mutex
	live    map[string]*Writer
	unsaved map[string]store.Log // finished, but the database refused the row
	spooled []string             // runs whose segments wait to be compressed
}

// New keeps segment files under dir. limits gives the bytes kept of one run and of all.
func New(dir string, db *store.Store, limits func() (perRun, total int64)) *Logs {
	l := &Logs{
		dir: dir, db: db, limits: limits,
		wake: make(chan struct{}, 1), closing: make(chan struct{}), closed: make(chan struct{}),
		live: map[string]*Writer{}, unsaved: map[string]store.Log{},
	}
	go l.keepHouse()
	return l
}

// Begin opens a run's log. publish, if not nil, hears of its growth in order, and never after Finish.
func (l *Logs) Begin(runID string, publish func(api.Output)) *Writer {
	perRun, _ := l.limits()
	w := &Writer{logs: l, runID: runID, spool: newSpool(l.spoolDir(runID), perRun), publish: publish}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.live[runID] = w
	return w
}

// Close puts open logs on disk and stops the background work, which Recover takes up again.
func (l *Logs) Close() {
	l.close.Do(func() { close(l.closing) })
	<-l.closed
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.live {
		w.persist()
	}
}

// StoredSize is the number of bytes that a run printed, as far as its log knows.
func (l *Logs) StoredSize(runID string) int64 {
	if w := l.writer(runID); w != nil {
		return w.Size()
	}
	log, _, _ := l.db.Log(runID)
	return log.Size
}

// Grown closes once a live log is longer than offset, or finished.
func (l *Logs) Grown(runID string, offset int64) <-chan struct{} {
	if w := l.writer(runID); w != nil {
		return w.grownPast(offset)
	}
	return already
}

var already = func() chan struct{} {
	closed := make(chan struct{})
	close(closed)
	return closed
}()

func (l *Logs) writer(runID string) *Writer {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.live[runID]
}

func (l *Logs) spoolDir(runID string) string {
	return filepath.Join(l.dir, spoolPrefix+url.QueryEscape(runID))
}
