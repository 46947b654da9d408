// Package proc starts and ends the app's children. A child has no terminal. Together with all that it
// starts, it forms a tree that is ended whole: by Stop, by Close, or, if the app was killed, by the
// warden (see PostWarden) or the next start (see ReapLeftovers).
//
// A process gets a signal only if something proves that it belongs to such a tree: the Marker in its
// environment, its brand (see brand.go), the pipe that it prints to, its ancestors or its session.
// On Windows a Job Object holds each tree, and no such evidence is needed.
package proc

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
)

// ErrClosed is what Start answers after Close.
var ErrClosed = errors.New("the app is quitting")

// Supervisor owns the process trees of one data directory.
type Supervisor struct {
	home     string   // starts every tag of this directory
	instance string   // starts every tag of this supervisor
	outer    []string // tags of other apps that this one runs under
	ledger   *ledger

	// starting is read-locked from a child's fork until it is in trees. Taking the write lock
	// therefore waits until every child that exists is known.
	starting sync.RWMutex
	closed   bool

	warden warden

	mu    sync.Mutex
	count uint64
	trees map[string]*Process // by tag
}

// NewSupervisor keeps its ledger in dir, which one app at a time may use.
func NewSupervisor(dir string) (*Supervisor, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the process ledger: %w", err)
	}
	home, err := homeTag(dir)
	if err != nil {
		return nil, fmt.Errorf("create the process ledger: %w", err)
	}
	s := &Supervisor{
		home:     home,
		instance: home + rand.Text()[:10] + ".",
		outer:    outerTags(home),
		trees:    map[string]*Process{},
	}
	if s.ledger, err = openLedger(dir, s.instance); err != nil {
		return nil, fmt.Errorf("create the process ledger: %w", err)
	}
	return s, nil
}

// Close stops every tree at once, and refuses to start more.
func (s *Supervisor) Close() {
	s.starting.Lock()
	s.closed = true
	s.starting.Unlock()

	var stops sync.WaitGroup
	for _, p := range s.open() {
		stops.Go(p.Stop)
	}
	stops.Wait()
	s.ledger.close()
}

// Owns reports whether pid descends from a process that s started, and that process's label.
func (s *Supervisor) Owns(pid int) (label string, ok bool) {
	s.starting.Lock()
	trees := s.open()
	s.starting.Unlock()
	return s.owner(pid, trees)
}

func (s *Supervisor) open() []*Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.trees))
}

func (s *Supervisor) nextTag() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count++
	return s.instance + strconv.FormatUint(s.count, 10)
}

func (s *Supervisor) remember(p *Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trees[p.tag] = p
}

func (s *Supervisor) forget(p *Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.trees, p.tag)
}
