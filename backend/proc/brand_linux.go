package proc

import (
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"runboard/backend/internal/proctable"
)

// setOn makes the brand a process's limit on file locks. Linux enforces no such
// limit, hands it to every descendant, and lets only root raise it again.
func (b brand) setOn(pid int) {
	// This fails for a program that has become another user; its marker still leads to it.
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: uint64(b), Max: uint64(b)}, nil)
}

func brandOf(pid int) brand {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) != nil {
		return 0
	}
	return brand(limit.Max)
}

// pipeNames are what /proc calls a child's output pipes.
func pipeNames(streams *streams) (names []string) {
	for _, p := range streams.pumps {
		if info, err := p.from.Stat(); err == nil {
			names = append(names, "pipe:["+strconv.FormatUint(info.Sys().(*syscall.Stat_t).Ino, 10)+"]")
		}
	}
	return names
}

// printsTo reports whether a process writes its output or errors to one of the pipes. That finds a
// descendant that was forked in the moment before its leader was branded.
func printsTo(pid int, pipes []string) bool {
	return slices.Contains(pipes, proctable.OpenFile(pid, 1)) || slices.Contains(pipes, proctable.OpenFile(pid, 2))
}
