// Package treekill ends a set of processes, first politely and then by force. The caller decides
// which processes are meant, and this package decides how they are signalled.
package treekill

import (
	"time"

	"runboard/backend/internal/proctable"
)

// Finder lists the processes that are still to be ended. It is called again and again, since they
// may fork meanwhile. An entry with a Group has that whole process group signalled, so leave Group
// at 0 unless everything in the group is meant.
type Finder func() []proctable.Entry

// End asks the processes to end, and gives them the polite time to do so. Then it kills what is left
// for up to the force time. It reports whether all are gone.
//
// A process that starts during the polite time is taken to be cleaning up, so it is not asked to end.
func End(find Finder, polite, force time.Duration) bool {
	members := find()
	if len(members) == 0 {
		return true
	}
	askToEnd(members)
	return WaitUntil(polite, func() bool { return len(find()) == 0 }) || Kill(find, force)
}

// Kill ends the processes by force, and reports whether all were gone within limit. Some cannot be
// killed, such as one that has become root.
func Kill(find Finder, limit time.Duration) bool {
	return WaitUntil(limit, func() bool {
		members := find()
		kill(members)
		return len(members) == 0
	})
}

// Only finds those of the given processes that still run. It names no group, so nothing else is signalled.
func Only(processes []proctable.Entry) Finder {
	return func() (running []proctable.Entry) {
		for _, process := range processes {
			if process.Running() {
				process.Group = 0
				running = append(running, process)
			}
		}
		return running
	}
}

// WaitUntil polls, quickly at first, and reports whether done came true within limit. The system
// tells a process of its own children's end only, so there is no event to wait for.
func WaitUntil(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
