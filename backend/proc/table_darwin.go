package proc

import (
	"bytes"
	"time"

	"golang.org/x/sys/unix"
)

const stateZombie = 5 // SZOMB in sys/proc.h

func entryOf(info *unix.KinfoProc) entry {
	pid, started := int(info.Proc.P_pid), info.Proc.P_starttime
	session, _ := unix.Getsid(pid)
	return entry{
		identity: identity{pid: pid, start: uint64(started.Nano())},
		parent:   int(info.Eproc.Ppid), group: int(info.Eproc.Pgid), session: session,
		zombie: info.Proc.P_stat == stateZombie,
	}
}

func inspect(pid int) (entry, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid {
		return entry{}, false
	}
	return entryOf(info), true
}

func processTable() []entry {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	table := make([]entry, 0, len(infos))
	for i := range infos {
		if infos[i].Proc.P_pid > 0 {
			table = append(table, entryOf(&infos[i]))
		}
	}
	return table
}

// startedSince lists the processes that may descend from leader.
func startedSince(leader identity, _ time.Duration) []entry {
	return notBefore(leader, processTable())
}

// tagsOf reads a block of argc, the program's path, padding, the arguments and then the environment.
func tagsOf(pid int) []string {
	block, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(block) < 4 {
		return nil
	}
	arguments := int(block[0]) | int(block[1])<<8 | int(block[2])<<16
	_, rest, _ := bytes.Cut(block[4:], []byte{0})
	for word := range bytes.SplitSeq(bytes.TrimLeft(rest, "\x00"), []byte{0}) {
		if arguments--; arguments >= 0 {
			continue
		}
		if value, ok := bytes.CutPrefix(word, []byte(Marker+"=")); ok {
			return splitTags(string(value))
		}
	}
	return nil
}

// sessionSerial is 0: macOS has no lasting name for a session.
func sessionSerial(int) uint64 { return 0 }

func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}
