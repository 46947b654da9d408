//go:build unix

package shellworker

import (
	"os"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// leadGroup makes sure that the worker's group holds only its own tree. It fails, harmlessly, in
// the leader of a session.
func leadGroup() { _ = syscall.Setpgid(0, 0) }

// groupMembers lists the rest of the worker's group, which includes its orphans.
func groupMembers() []*process.Process {
	self := os.Getpid()
	pids, _ := process.Pids()
	var members []*process.Process
	for _, pid := range pids {
		if group, err := syscall.Getpgid(int(pid)); err == nil && group == self && int(pid) != self {
			members = slices.Concat(members, withPid(int(pid)))
		}
	}
	return members
}

// startedAfter always holds here, since an orphan is given a new parent.
func startedAfter(_, _ *process.Process) bool { return true }
