//go:build unix

package proc

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// sessionTrust is how long after its leader's exit a session's id is taken to be still its own.
const sessionTrust = 2 * time.Second

// tree follows the descendants of one leader.
type tree struct {
	leader identity
	born   time.Time
	ledger *ledger

	mu       sync.Mutex
	family   family
	exitedAt time.Time
	slots    map[identity]int
	released bool
}

func newTree(pid int, tag string, pipes []string, ledger *ledger) *tree {
	leader, _ := inspect(pid) // not yet waited for, so it is there
	leader.pid = pid
	serial, mark := sessionSerial(pid), brandFor(tag)
	return &tree{
		leader: leader.identity, born: time.Now(), ledger: ledger,
		slots: map[identity]int{leader.identity: ledger.add(leader.identity, serial)},
		family: family{
			tagged:  func(other string) bool { return other == tag },
			bears:   func(pid int) bool { return brandOf(pid) == mark || printsTo(pid, pipes) },
			known:   map[identity]bool{leader.identity: true},
			serials: map[int]uint64{pid: serial},
		},
	}
}

func (t *tree) leaderExited() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.exitedAt = time.Now()
}

// inSession needs t.mu.
func (t *tree) inSession(e entry) bool {
	return e.session == t.leader.pid && (t.exitedAt.IsZero() || time.Since(t.exitedAt) < sessionTrust)
}

func (t *tree) holds(e entry) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.inSession(e) || t.family.known[e.identity] || t.family.bears(e.pid) ||
		e.session == t.leader.pid && t.family.vouchesFor(e)
}

// members also enters them in the ledger, where the leader alone may no longer lead to them.
func (t *tree) members() []entry {
	table := startedSince(t.leader, time.Since(t.born))
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(table) == 0 || t.released {
		return nil
	}
	for _, e := range table {
		if t.inSession(e) {
			t.family.known[e.identity] = true
		}
	}
	members := t.family.members(table)
	for _, e := range members {
		if _, entered := t.slots[e.identity]; !entered {
			t.slots[e.identity] = t.ledger.add(e.identity, 0)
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
	for _, e := range lineage(pid) {
		if e.pid == os.Getpid() {
			break
		}
		tags := tagsOf(e.pid)
		for _, p := range trees {
			if slices.Contains(tags, p.tag) || p.tree.holds(e) {
				return p.label, true
			}
		}
		if brandOf(e.pid).instance() == brandFor(s.instance).instance() ||
			slices.ContainsFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, s.instance) }) {
			return "a run that has ended", true
		}
	}
	return "", false
}
