// Package proc starts and ends every child of the app. A child has no terminal
// and is the root of a tree that can be ended whole: by Stop, by Close, or, after
// the app was killed, by its warden or the next start. A process is signalled only when its
// marker, its brand, its output, its ancestry or its session proves that it belongs to such a tree.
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
	spares   sparePipes

	// starting is read-locked from fork until the child is on record.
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
		spares:   newSparePipes(),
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
	s.spares.close()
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
