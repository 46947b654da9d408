//go:build unix

package proc

import (
	"fmt"
	"os"
	"strings"

	"runboard/backend/internal/proctable"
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
		known: map[proctable.Identity]bool{}, serials: map[int]uint64{},
	}
	files := s.ledger.earlier()
	for _, file := range files {
		readLedger(file, s.home, &leftovers)
	}
	var members []proctable.Entry
	gone := terminate(func() []proctable.Entry {
		table := proctable.All()
		leftovers.spared = ownKin(table)
		members = leftovers.members(table)
		return members
	})
	if !gone {
		return fmt.Errorf("process %d, left by an earlier start, could not be ended", members[0].PID)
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
func ownKin(table []proctable.Entry) map[int]bool {
	kin := map[int]bool{os.Getpid(): true}
	for _, e := range proctable.Descendants(table, os.Getpid()) {
		kin[e.PID] = true
	}
	for _, e := range proctable.Lineage(os.Getpid()) {
		kin[e.PID] = true
	}
	return kin
}

func (b brand) instance() brand { return b >> treeBits }
