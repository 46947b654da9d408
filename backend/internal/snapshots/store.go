// Package snapshots records what changes in a working tree while something runs, and puts it back.
//
// Begin and End each take a snapshot of the tree and its git data. The difference is kept as a
// record, which Undo reverses. An undo makes a record too, so it can be undone in turn.
//
// The guarantees:
//   - A snapshot holds every edit that was complete before it was asked for. On Linux it learns
//     of edits from inotify, so an unchanged tree costs microseconds whatever its size.
//     Elsewhere, on network file systems, and when watches run out, it looks at every file.
//   - Taking a snapshot writes nothing to the tree, and no program is ever started, git included.
//   - An undo saves what it replaces, durably, before it replaces anything. It follows no
//     symbolic link, and writes only to the tree and its git data.
//   - What other checkouts of the same repository did meanwhile is not taken back.
//
// What is not kept is stated with the limits in keep.go. A write through a hard link that was
// made after the last snapshot, outside the tree or only briefly, raises no event, and is found
// only by the next look at every file (see area.recheckAt).
package snapshots

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	_ "modernc.org/sqlite" // Registers the driver.
)

// ErrGone means that there is no record under a key: nothing changed, or it was dropped to make room.
var ErrGone = errors.New("no snapshot is kept for it")

// Options configure a Store.
type Options struct {
	// Dir is a folder for the store alone. It is made, private, if need be.
	Dir string
	// Limit gives the most bytes that the store may take. It is called often, so it must be cheap.
	Limit func() int64
	// Private is a folder that is never snapshotted as a part of a tree around it, such as the one that holds Dir.
	Private string
	// Unwatched makes every snapshot look at every file.
	Unwatched bool
}

// Store holds the snapshots and records of any number of trees. It is safe for concurrent use.
type Store struct {
	options Options
	db      *sql.DB

	hasObject, addObject, getObject, addSpan, dropSpan *sql.Stmt

	// size estimates the bytes in use, and trimmedSize is what the last Trim left.
	size, trimmedSize atomic.Int64
	// inUse is held for reading by all that reads or adds objects, and for writing while objects are deleted.
	inUse sync.RWMutex
	// undoing makes undos take turns.
	undoing sync.Mutex

	mu    sync.Mutex
	areas map[areaKey]*area
	// open holds the keys of the spans that this process has begun and not ended.
	open map[string]bool
}

// The snapshots have a database of their own, so that they can be deleted whole, and
// so that copying a large tree never delays the app's other writes.
const schema = `
CREATE TABLE IF NOT EXISTS objects (sum BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS spans (key TEXT PRIMARY KEY, snapshot BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS records (key TEXT NOT NULL UNIQUE, made INTEGER NOT NULL, body BLOB NOT NULL);`

// Open opens the store in a folder, or makes it. Only one process may have it open.
func Open(options Options) (*Store, error) {
	s := &Store{options: options, areas: map[areaKey]*area{}, open: map[string]bool{}}
	if err := s.connect(); err != nil {
		if s.db != nil {
			_ = s.db.Close()
		}
		return nil, fmt.Errorf("opening the snapshots in %s: %w", options.Dir, err)
	}
	return s, nil
}

func (s *Store) connect() error {
	if err := os.MkdirAll(s.options.Dir, 0o700); err != nil {
		return err
	}
	dir, err := realPath(s.options.Dir)
	if err != nil {
		return err
	}
	s.options.Dir = dir
	if s.options.Private != "" {
		s.options.Private, _ = realPath(s.options.Private)
	}
	// SQLite gives its other files the mode of this one.
	name := filepath.Join(dir, "snapshots.db")
	created, err := os.OpenFile(name, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	_ = created.Close()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/"), RawQuery: url.Values{"_pragma": {
		"auto_vacuum(incremental)", "locking_mode(exclusive)", "journal_size_limit(8388608)", "synchronous(normal)",
	}}.Encode()}
	s.db, err = sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	s.db.SetMaxOpenConns(1)
	if _, err := s.db.Exec("PRAGMA journal_mode = wal;" + schema); err != nil {
		return err
	}
	for statement, query := range map[**sql.Stmt]string{
		&s.hasObject: "SELECT EXISTS (SELECT 1 FROM objects WHERE sum = ?)",
		&s.addObject: "INSERT INTO objects (sum, data) VALUES (?, ?)",
		&s.getObject: "SELECT data FROM objects WHERE sum = ?",
		&s.addSpan:   "INSERT INTO spans (key, snapshot) VALUES (?, ?)",
		&s.dropSpan:  "DELETE FROM spans WHERE key = ?",
	} {
		*statement, err = s.db.Prepare(query)
		if err != nil {
			return err
		}
	}
	return s.measure()
}

// Close waits for the work in progress, and stops watching. Spans that are still open can be recovered later.
func (s *Store) Close() error {
	s.inUse.Lock()
	defer s.inUse.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.areas {
		s.forget(key)
	}
	return s.db.Close()
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
