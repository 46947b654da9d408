//go:build unix

package proc

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"runboard/backend/internal/proctable"
)

// sessionTrust is how long after a leader's exit its session id still proves membership. Later the
// system may have given that id to a stranger.
const sessionTrust = 2 * time.Second

// tree follows the descendants of one leader.
type tree struct {
	leader proctable.Identity
	born   time.Time
	ledger *ledger

	mu       sync.Mutex
	family   family
	exitedAt time.Time
	slots    map[proctable.Identity]int
	released bool
}

func newTree(pid int, tag string, pipes []string, ledger *ledger) *tree {
	leader, _ := proctable.Inspect(pid) // Nobody has waited for it yet, so it is still in the table.
	leader.PID = pid
	serial, mark := proctable.SessionSerial(pid), brandFor(tag)
	return &tree{
		leader: leader.Identity, born: time.Now(), ledger: ledger,
		slots: map[proctable.Identity]int{leader.Identity: ledger.add(leader.Identity, serial)},
		family: family{
			tagged:  func(other string) bool { return other == tag },
			bears:   func(pid int) bool { return brandOf(pid) == mark || printsTo(pid, pipes) },
			known:   map[proctable.Identity]bool{leader.Identity: true},
			serials: map[int]uint64{pid: serial},
		},
	}
}

func (t *tree) leaderExited() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.exitedAt = time.Now()
}

// inSession reports whether e is in the leader's session, while that can be trusted. The caller holds t.mu.
func (t *tree) inSession(e proctable.Entry) bool {
	return e.Session == t.leader.PID && (t.exitedAt.IsZero() || time.Since(t.exitedAt) < sessionTrust)
}

func (t *tree) holds(e proctable.Entry) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.inSession(e) || t.family.known[e.Identity] || t.family.bears(e.PID) ||
		e.Session == t.leader.PID && t.family.vouchesFor(e)
}

// members lists the tree's living processes. It also writes each to the ledger, because after a crash
// the leader's line alone may not be enough to find them.
func (t *tree) members() []proctable.Entry {
	table := proctable.StartedSince(t.leader, time.Since(t.born))
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(table) == 0 || t.released {
		return nil
	}
	for _, e := range table {
		if t.inSession(e) {
			t.family.known[e.Identity] = true
		}
	}
	members := t.family.members(table)
	for _, e := range members {
		if _, entered := t.slots[e.Identity]; !entered {
			t.slots[e.Identity] = t.ledger.add(e.Identity, 0)
		}
	}
	return members
}

func (t *tree) alive() bool { return len(t.members()) > 0 }

func (t *tree) end() bool { return terminate(t.members) }

func (t *tree) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.released = true
	for slot := range maps.Values(t.slots) {
		t.ledger.remove(slot)
	}
}

func (s *Supervisor) owner(pid int, trees []*Process) (string, bool) {
	for _, e := range proctable.Lineage(pid) {
		if e.PID == os.Getpid() {
			break
		}
		tags := tagsOf(e.PID)
		for _, p := range trees {
			if slices.Contains(tags, p.tag) || p.tree.holds(e) {
				return p.label, true
			}
		}
		if brandOf(e.PID).instance() == brandFor(s.instance).instance() ||
			slices.ContainsFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, s.instance) }) {
			return "a run that has ended", true
		}
	}
	return "", false
}
