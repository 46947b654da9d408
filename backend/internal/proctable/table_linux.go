package proctable

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Fields of /proc/PID/stat, counted from the one after the name.
const (
	statState     = 0
	statParent    = 1
	statGroup     = 2
	statSession   = 3
	statThreads   = 17
	statStart     = 19
	statMemory    = 20
	statCodeStart = 23
	statEnvStart  = 47
	statEnvEnd    = 48
)

// probeLimit is how many pids are tried one by one before listing /proc is cheaper.
const probeLimit = 512

// Inspect reads one process. It reports false if there is none with that pid.
func Inspect(pid int) (Entry, bool) {
	fields := statFields(pid)
	if len(fields) <= statStart {
		return Entry{}, false
	}
	entry := Entry{Identity: Identity{PID: pid}}
	entry.Start, _ = strconv.ParseUint(fields[statStart], 10, 64)
	entry.Parent, _ = strconv.Atoi(fields[statParent])
	entry.Group, _ = strconv.Atoi(fields[statGroup])
	entry.Session, _ = strconv.Atoi(fields[statSession])
	// The state is also Z when only the first thread has exited, and the others run on.
	entry.Zombie = fields[statState] == "X" || fields[statState] == "Z" && fields[statThreads] == "1"
	return entry, true
}

// PIDs lists the pids in use, lowest first.
func PIDs() []int { return numbersIn("/proc") }

// All lists every process.
func All() []Entry {
	last := lastPID()
	var table []Entry
	for _, pid := range PIDs() {
		if entry, found := Inspect(pid); found {
			table = append(table, entry)
		}
	}
	// A daemon may have forked and exited after the listing, which would hide its child from us.
	latecomers, _ := probeFrom(last + 1)
	return append(table, latecomers...)
}

// StartedSince lists at least the processes that may descend from leader, which leads a session of
// its own and started age ago. Pids are handed out in order, so after a short run only a few need a look.
func StartedSince(leader Identity, age time.Duration) []Entry {
	if age < time.Second {
		if table, complete := probeFrom(leader.PID); complete {
			return table
		}
	}
	return notBefore(leader, All())
}

// probeFrom lists the processes from pid to the newest, except those in the caller's own session.
// It gives up, and reports false, when they are many or the pids have wrapped around.
func probeFrom(pid int) (table []Entry, complete bool) {
	own, _ := unix.Getsid(0)
	limit := pid + probeLimit
	for first := true; ; first = false {
		last := lastPID()
		if !first && last == pid-1 {
			return table, true
		}
		if last < pid || last > limit {
			return table, false
		}
		for ; pid <= last; pid++ {
			if session, err := unix.Getsid(pid); err != nil || session == own {
				continue
			}
			if entry, found := Inspect(pid); found {
				table = append(table, entry)
			}
		}
	}
}

// lastPID is the pid that the system handed out most recently.
func lastPID() int {
	var buffer [128]byte
	data, _ := readOnce("/proc/loadavg", buffer[:])
	pid, _ := strconv.Atoi(string(bytes.TrimSpace(data[bytes.LastIndexByte(data, ' ')+1:])))
	return pid
}

// SessionSerial is the scheduler's number for pid's session. Unlike the session's id, it is never
// used again. It is 0 on a kernel without autogroups.
func SessionSerial(pid int) uint64 {
	var buffer [64]byte
	data, _ := readOnce(procPath(pid, "autogroup"), buffer[:])
	number, _, _ := strings.Cut(strings.TrimPrefix(string(data), "/autogroup-"), " ")
	serial, _ := strconv.ParseUint(number, 10, 64)
	return serial
}

// BootID changes whenever an Identity may come to mean another process. That is at a reboot, and
// also in a new pid namespace, since a container starts its pids anew.
func BootID() string {
	id, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return ""
	}
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return strings.TrimSpace(string(id)) + namespace
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// readOnce reads a file with a single call, so that it sees one state of a process that is changing.
func readOnce(path string, buffer []byte) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	n, err := unix.Read(fd, buffer)
	return buffer[:max(n, 0)], err
}

// statFields starts after the last parenthesis, because the name before it may hold any character.
func statFields(pid int) []string {
	var buffer [1024]byte
	data, _ := readOnce(procPath(pid, "stat"), buffer[:])
	return strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
}

// numbersIn lists the names in a folder that are numbers.
func numbersIn(path string) (numbers []int) {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	for _, name := range names {
		if number, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
