//go:build unix

package proc

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"runboard/backend/internal/proctable"
	"runboard/backend/internal/treekill"
)

// family holds the evidence by which a process is known to be one that the app started.
type family struct {
	// tagged reports whether a tag from a Marker is one of this family's.
	tagged func(tag string) bool
	// bears reports whether a process has the family's brand or prints to its pipes. Those traits
	// remain when a process clears its environment and leaves its session.
	bears func(pid int) bool
	// known are the members seen so far. They stay members whatever they do.
	known map[proctable.Identity]bool
	// serials recognise a session, by its id, after all its known members have gone.
	serials map[int]uint64
	// spared are never members.
	spared map[int]bool
}

// vouchesFor reports whether e is a member by its own traits, whoever its parent is.
func (f *family) vouchesFor(e proctable.Entry) bool {
	if f.known[e.Identity] || f.bears(e.PID) {
		return true
	}
	if serial := f.serials[e.Session]; serial != 0 && serial == proctable.SessionSerial(e.PID) {
		return true
	}
	return slices.ContainsFunc(tagsOf(e.PID), f.tagged)
}

// members picks the family's living processes out of table: those that it vouches for, their
// descendants, and everything in a session that one of them leads or that has lost its leader.
// A member in any other session comes back with Group 0, so that the strangers beside it get no signal.
func (f *family) members(table []proctable.Entry) []proctable.Entry {
	var found []proctable.Entry
	pids, sessions := map[int]bool{}, map[int]bool{}
	for first, grew := true, true; grew; first = false {
		grew = false
		for _, e := range table {
			if pids[e.PID] || f.spared[e.PID] || e.PID == os.Getpid() {
				continue
			}
			if pids[e.Parent] || sessions[e.Session] || first && f.vouchesFor(e) {
				pids[e.PID], grew = true, true
				if e.PID == e.Session || !sessions[e.Session] && isAbandoned(e.Session) {
					sessions[e.Session] = true
				}
				if !e.Zombie {
					f.known[e.Identity] = true
					found = append(found, e)
				}
			}
		}
	}
	for i, e := range found {
		if !sessions[e.Session] {
			found[i].Group = 0
		}
	}
	return found
}

// isAbandoned reports whether a session has lost its leader. One led by a stranger,
// such as a terminal into which a marker was pasted, is never followed.
func isAbandoned(session int) bool {
	if own, _ := unix.Getsid(0); session <= 1 || session == own {
		return false
	}
	leader, ok := proctable.Inspect(session)
	return !ok || leader.Zombie
}

// terminate ends what find finds, and reports whether all of it is gone.
func terminate(find treekill.Finder) bool { return treekill.End(find, politeTime, forceTime) }

// tagsOf gives the tags in the Marker of a process.
func tagsOf(pid int) []string { return splitTags(proctable.Getenv(pid, Marker)) }
