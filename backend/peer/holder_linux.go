package peer

import (
	"slices"
	"strconv"
	"sync"

	"runboard/backend/internal/proctable"
)

const recentLimit = 16

// recent are the last callers, newest first. An agent opens many connections, and a full search takes up to 60 ms.
var recent struct {
	sync.Mutex
	pids []int
}

// holderOf finds the process that has the socket open.
func holderOf(inode uint32) int {
	link := "socket:[" + strconv.FormatUint(uint64(inode), 10) + "]"
	holds := func(pid int) bool { return proctable.HasOpen(pid, link) }

	recent.Lock()
	candidates := slices.Clone(recent.pids)
	recent.Unlock()
	found := slices.IndexFunc(candidates, holds)
	if found < 0 {
		candidates = proctable.PIDs()
		slices.Reverse(candidates) // A caller is most often among the newest processes.
		found = slices.IndexFunc(candidates, holds)
		if found < 0 {
			return 0
		}
	}
	pid := candidates[found]
	// A child has its parent's sockets from fork until exec.
	for parent := parentOf(pid); parent > 0 && holds(parent); parent = parentOf(pid) {
		pid = parent
	}

	recent.Lock()
	defer recent.Unlock()
	others := slices.DeleteFunc(recent.pids, func(other int) bool { return other == pid })
	recent.pids = append([]int{pid}, others[:min(len(others), recentLimit-1)]...)
	return pid
}

func parentOf(pid int) int {
	entry, _ := proctable.Inspect(pid)
	return entry.Parent
}
