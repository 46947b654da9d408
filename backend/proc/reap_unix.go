//go:build unix

package proc

import (
	"fmt"
	"os"
	"strings"
)

// ReapLeftovers ends whatever an earlier app with the same directory left
// running. It spares the calling process, its ancestors and its descendants.
func (s *Supervisor) ReapLeftovers() error {
	leftovers := family{
		tagged: func(tag string) bool {
			return strings.HasPrefix(tag, s.home) && !strings.HasPrefix(tag, s.instance)
		},
		bears: func(pid int) bool {
			found, own := brandOf(pid), brandFor(s.instance)
			return found.home() == own.home() && found.instance() != own.instance()
		},
		known: map[identity]bool{}, serials: map[int]uint64{},
	}
	files := s.ledger.earlier()
	for _, file := range files {
		readLedger(file, s.home, &leftovers)
	}
	var members []entry
	gone := terminate(func() []entry {
		table := processTable()
		leftovers.spared = ownKin(table)
		members = leftovers.members(table)
		return members
	})
	if !gone {
		return fmt.Errorf("process %d, left by an earlier start, could not be ended", members[0].pid)
	}
	for _, file := range files {
		if err := os.Remove(file); err != nil {
			return fmt.Errorf("clear the process ledger: %w", err)
		}
	}
	return nil
}

// ownKin are this process with its descendants and ancestors. All of them carry
// an old marker when an agent of the earlier app started this one.
func ownKin(table []entry) map[int]bool {
	kin := map[int]bool{os.Getpid(): true}
	for grew := true; grew; {
		grew = false
		for _, e := range table {
			if kin[e.parent] && !kin[e.pid] {
				kin[e.pid], grew = true, true
			}
		}
	}
	for _, e := range lineage(os.Getpid()) {
		kin[e.pid] = true
	}
	return kin
}

func (b brand) instance() brand { return b >> treeBits }
