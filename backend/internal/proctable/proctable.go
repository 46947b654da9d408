// Package proctable is the app's one reader of the system's processes: /proc on Linux, and the
// system's own calls on macOS and Windows. It only reads.
//
// A process may end at any moment, or belong to another user, so nothing here returns an error.
// What cannot be read comes back empty.
package proctable

import "slices"

// Identity names one process for as long as the machine is up. A pid alone does not, since the
// system hands it out again.
type Identity struct {
	PID int
	// Start is when the process began, in the system's own unit. It is good only for comparing.
	Start uint64
}

// Entry is a row of the process table. Group and Session are 0 on Windows.
type Entry struct {
	Identity
	Parent, Group, Session int
	// Zombie is set for a process that has exited, and that its parent has not yet waited for.
	Zombie bool
}

// Running reports whether this very process still runs. A stranger that was given its pid does not count.
func (id Identity) Running() bool {
	now, found := Inspect(id.PID)
	return found && now.Identity == id && !now.Zombie
}

// maxLineage ends the walk up the parents, should reused pids ever form a loop.
const maxLineage = 4096

// Lineage lists pid and then its ancestors, nearest first.
func Lineage(pid int) []Entry {
	var line []Entry
	for pid > 0 && len(line) < maxLineage {
		entry, found := Inspect(pid)
		if !found {
			break
		}
		line, pid = append(line, entry), entry.Parent
	}
	return line
}

// Descendants picks from table the processes below pid, whichever group or session they have moved to.
func Descendants(table []Entry, pid int) []Entry {
	children := map[int][]Entry{}
	var found []Entry
	for _, entry := range table {
		if entry.PID == pid {
			found = []Entry{entry}
		} else {
			children[entry.Parent] = append(children[entry.Parent], entry)
		}
	}
	if found == nil {
		return nil
	}
	for i := 0; i < len(found); i++ {
		parent := found[i]
		// Windows leaves a dead parent's pid on its orphans, who are older than that pid's new owner.
		found = append(found, notBefore(parent.Identity, children[parent.PID])...)
		delete(children, parent.PID)
	}
	return found[1:]
}

// notBefore drops from table, in place, the processes that are older than first.
func notBefore(first Identity, table []Entry) []Entry {
	return slices.DeleteFunc(table, func(entry Entry) bool { return entry.Start < first.Start })
}
