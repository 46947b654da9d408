//go:build unix

package proc

import (
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// identity names one process within a boot; a pid alone is reused.
type identity struct {
	pid   int
	start uint64
}

// entry is a row of the system's process table.
type entry struct {
	identity
	parent, group, session int
	zombie                 bool
}

// family is the evidence by which processes are known to be ours.
type family struct {
	tagged func(tag string) bool
	// bears reports whether a process has a trait of ours that outlasts its environment and its session.
	bears func(pid int) bool
	// known are the members seen so far. They stay members whatever they do.
	known map[identity]bool
	// serials recognise a session, by its id, after all its known members have gone.
	serials map[int]uint64
	// spared are never members.
	spared map[int]bool
}

// vouchesFor reports whether e is a member by its own traits.
func (f *family) vouchesFor(e entry) bool {
	if f.known[e.identity] || f.bears(e.pid) {
		return true
	}
	if serial := f.serials[e.session]; serial != 0 && serial == sessionSerial(e.pid) {
		return true
	}
	return slices.ContainsFunc(tagsOf(e.pid), f.tagged)
}

// members picks the living ones out of table: those it vouches for, their
// descendants, and all in a session that is theirs.
func (f *family) members(table []entry) []entry {
	var found []entry
	pids, sessions := map[int]bool{}, map[int]bool{}
	for first, grew := true, true; grew; first = false {
		grew = false
		for _, e := range table {
			if pids[e.pid] || f.spared[e.pid] || e.pid == os.Getpid() {
				continue
			}
			if pids[e.parent] || sessions[e.session] || first && f.vouchesFor(e) {
				pids[e.pid], grew = true, true
				if e.pid == e.session || !sessions[e.session] && isAbandoned(e.session) {
					sessions[e.session] = true
				}
				if !e.zombie {
					f.known[e.identity] = true
					found = append(found, e)
				}
			}
		}
	}
	for i, e := range found {
		if !sessions[e.session] {
			found[i].group = 0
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
	leader, ok := inspect(session)
	return !ok || leader.zombie
}

// terminate ends what find finds, and reports whether all of it is gone.
// What starts during the polite time is taken for clean-up, and left until the force.
func terminate(find func() []entry) bool {
	members := find()
	if len(members) == 0 {
		return true
	}
	signal(members, syscall.SIGTERM)
	signal(members, syscall.SIGCONT) // a suspended process must wake to hear it
	if waitUntil(politeTime, func() bool { return len(find()) == 0 }) {
		return true
	}
	return waitUntil(forceTime, func() bool {
		members := find()
		signal(members, syscall.SIGKILL)
		return len(members) == 0
	})
}

// signal goes to whole groups, which also reaches a child forked since the
// members were listed, but never to a group that holds others too (group 0).
func signal(members []entry, sig syscall.Signal) {
	shared := map[int]bool{0: true, 1: true}
	for _, e := range lineage(os.Getpid()) {
		shared[e.group] = true
	}
	sent := map[int]bool{}
	for _, e := range members {
		target := -e.group
		if shared[e.group] {
			target = e.pid
		}
		if !sent[target] {
			sent[target] = true
			_ = syscall.Kill(target, sig) // it may have just ended
		}
	}
}

// lineage lists pid and its ancestors.
func lineage(pid int) []entry {
	var line []entry
	for pid > 0 && len(line) < 4096 {
		e, ok := inspect(pid)
		if !ok {
			break
		}
		line, pid = append(line, e), e.parent
	}
	return line
}

func notBefore(leader identity, table []entry) []entry {
	return slices.DeleteFunc(table, func(e entry) bool { return e.start < leader.start })
}
