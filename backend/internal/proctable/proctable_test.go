package proctable

import (
	"slices"
	"testing"
)

func TestDescendantsAreNeverOlderThanTheirParent(t *testing.T) {
	row := func(pid, parent int, start uint64) Entry {
		return Entry{Identity: Identity{pid, start}, Parent: parent}
	}
	child, grandchild := row(11, 10, 5), row(3, 11, 7)
	orphanOfAnEarlierOwner, sibling := row(12, 10, 4), row(13, 1, 6)
	table := []Entry{grandchild, row(10, 1, 5), child, orphanOfAnEarlierOwner, sibling}
	if got := Descendants(table, 10); !slices.Equal(got, []Entry{child, grandchild}) {
		t.Errorf("got %v", got)
	}
	if got := Descendants(table, 1); len(got) > 0 {
		t.Errorf("a process that is gone has the descendants %v", got)
	}
}
