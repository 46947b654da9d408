//go:build unix

package treekill

import (
	"os"
	"syscall"

	"runboard/backend/internal/proctable"
)

func askToEnd(members []proctable.Entry) {
	signal(members, syscall.SIGTERM)
	signal(members, syscall.SIGCONT) // A suspended process must wake to hear the first signal.
}

func kill(members []proctable.Entry) { signal(members, syscall.SIGKILL) }

// signal prefers a member's whole group, which also reaches a child forked since the members were
// listed. It never signals a group that this process or one of its ancestors is in.
func signal(members []proctable.Entry, sig syscall.Signal) {
	// To kill(2), group 0 means our own group, and group 1 means every process.
	shared := map[int]bool{0: true, 1: true}
	for _, ancestor := range proctable.Lineage(os.Getpid()) {
		shared[ancestor.Group] = true
	}
	sent := map[int]bool{}
	for _, member := range members {
		target := -member.Group
		if shared[member.Group] {
			target = member.PID
		}
		if !sent[target] {
			sent[target] = true
			_ = syscall.Kill(target, sig) // It may have just ended.
		}
	}
}
