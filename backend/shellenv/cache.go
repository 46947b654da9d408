// Package shellenv gives runs the environment that the owner's terminal would
// have, even when the app was started from an icon. A capture takes 5 s at
// most, always yields a usable environment, and never passes on the app's own
// credentials or plumbing.
package shellenv

import (
	"os"
	"sync"
	"time"

	"runboard/backend/proc"
)

// Snapshot is an environment as captured. It is shared, so never change it.
type Snapshot struct {
	Env        []string
	Shell      string
	CapturedAt time.Time
	// Error says why Env is only the app's own environment.
	Error string
}

// Lookup finds a variable.
func (s *Snapshot) Lookup(name string) (string, bool) { return lookup(s.Env, name) }

// Cache keeps one Snapshot for each project root.
type Cache struct {
	supervisor *proc.Supervisor
	timeLimit  time.Duration

	mu    sync.Mutex
	roots map[string]*slot
}

type slot struct {
	snapshot  *Snapshot
	capturing func() *Snapshot // waits for the capture under way, if any
}

// NewCache starts its shells under supervisor.
func NewCache(supervisor *proc.Supervisor) *Cache {
	return &Cache{supervisor: supervisor, timeLimit: 5 * time.Second, roots: map[string]*slot{}}
}

// Get captures root's environment the first time, and does not wait for a Refresh.
func (c *Cache) Get(root string) *Snapshot { return c.load(root, false) }

// Refresh captures root's environment again.
func (c *Cache) Refresh(root string) *Snapshot { return c.load(root, true) }

func (c *Cache) load(root string, afresh bool) *Snapshot {
	c.mu.Lock()
	s := c.roots[root]
	if s == nil {
		s = &slot{}
		c.roots[root] = s
	}
	if snapshot := s.snapshot; snapshot != nil && !afresh {
		c.mu.Unlock()
		return snapshot
	}
	if s.capturing == nil {
		s.capturing = sync.OnceValue(func() *Snapshot {
			snapshot := c.capture(root)
			c.mu.Lock()
			defer c.mu.Unlock()
			*s = slot{snapshot: snapshot}
			return snapshot
		})
	}
	wait := s.capturing
	c.mu.Unlock()
	return wait()
}

func (c *Cache) capture(root string) *Snapshot {
	own := withoutPrivate(os.Environ())
	snapshot := &Snapshot{Env: own, Shell: userShell()}
	if login, err := c.loginEnvironment(snapshot.Shell, root, own); err != nil {
		snapshot.Error = err.Error()
	} else {
		snapshot.Env = merge(own, withoutPrivate(login))
	}
	snapshot.CapturedAt = time.Now()
	return snapshot
}
