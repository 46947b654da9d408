package proctable

import (
	"bytes"
	"time"

	"golang.org/x/sys/unix"
)

const stateZombie = 5 // SZOMB in sys/proc.h

func entryOf(info *unix.KinfoProc) Entry {
	pid, started := int(info.Proc.P_pid), info.Proc.P_starttime
	session, _ := unix.Getsid(pid)
	return Entry{
		Identity: Identity{PID: pid, Start: uint64(started.Nano())},
		Parent:   int(info.Eproc.Ppid), Group: int(info.Eproc.Pgid), Session: session,
		Zombie: info.Proc.P_stat == stateZombie,
	}
}

// Inspect reads one process. It reports false if there is none with that pid.
func Inspect(pid int) (Entry, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid {
		return Entry{}, false
	}
	return entryOf(info), true
}

// All lists every process.
func All() []Entry {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	table := make([]Entry, 0, len(infos))
	for i := range infos {
		if infos[i].Proc.P_pid > 0 {
			table = append(table, entryOf(&infos[i]))
		}
	}
	return table
}

// StartedSince lists the processes that may descend from leader.
func StartedSince(leader Identity, _ time.Duration) []Entry {
	return notBefore(leader, All())
}

// Getenv gives a variable of the environment that a process started with.
func Getenv(pid int, name string) string {
	// The block holds the number of arguments, the program's path, padding, the arguments and then the environment.
	block, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(block) < 4 {
		return ""
	}
	arguments := int(block[0]) | int(block[1])<<8 | int(block[2])<<16
	_, rest, _ := bytes.Cut(block[4:], []byte{0})
	for word := range bytes.SplitSeq(bytes.TrimLeft(rest, "\x00"), []byte{0}) {
		if arguments > 0 {
			arguments--
			continue
		}
		if value, ok := bytes.CutPrefix(word, []byte(name+"=")); ok {
			return string(value)
		}
	}
	return ""
}

// SessionSerial is always 0, since macOS has no lasting name for a session.
func SessionSerial(int) uint64 { return 0 }

// BootID changes at each reboot, after which an Identity may mean another process.
func BootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}
