package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Fields of /proc/pid/stat, counted from the one after the name.
const (
	statState    = 0
	statParent   = 1
	statGroup    = 2
	statSession  = 3
	statThreads  = 17
	statStart    = 19
	statMemory   = 20
	statEnvStart = 47
	statEnvEnd   = 48
)

// probeLimit is how many pids are tried one by one before listing /proc is cheaper.
const probeLimit = 512

// readProc uses a single read, which sees one state of the process.
func readProc(path string, buffer []byte) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	n, err := unix.Read(fd, buffer)
	return buffer[:max(n, 0)], err
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func statFields(pid int) []string {
	var buffer [1024]byte
	data, _ := readProc(procPath(pid, "stat"), buffer[:])
	return strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
}

func inspect(pid int) (entry, bool) {
	fields := statFields(pid)
	if len(fields) <= statStart {
		return entry{}, false
	}
	e := entry{identity: identity{pid: pid}}
	e.start, _ = strconv.ParseUint(fields[statStart], 10, 64)
	e.parent, _ = strconv.Atoi(fields[statParent])
	e.group, _ = strconv.Atoi(fields[statGroup])
	e.session, _ = strconv.Atoi(fields[statSession])
	// A process whose first thread has exited also reads Z.
	e.zombie = fields[statState] == "X" || fields[statState] == "Z" && fields[statThreads] == "1"
	return e, true
}

func processTable() []entry {
	last := lastPID()
	var table []entry
	if dir, err := os.Open("/proc"); err == nil {
		names, _ := dir.Readdirnames(-1)
		_ = dir.Close()
		for _, name := range names {
			if pid, err := strconv.Atoi(name); err == nil {
				if e, ok := inspect(pid); ok {
					table = append(table, e)
				}
			}
		}
	}
	// A daemon may have forked and exited between the listing and its turn.
	latecomers, _ := probeFrom(last + 1)
	return append(table, latecomers...)
}

// startedSince lists at least the processes that may descend from leader. Pids
// are handed out in order, so after a short run only the few since need a look.
func startedSince(leader identity, age time.Duration) []entry {
	if age < time.Second {
		if table, ok := probeFrom(leader.pid); ok {
			return table
		}
	}
	return notBefore(leader, processTable())
}

// probeFrom lists the processes from pid to the newest, but for those in the
// app's own session. It gives up when they are many or the pids have wrapped.
func probeFrom(pid int) (table []entry, ok bool) {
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
			if e, ok := inspect(pid); ok {
				table = append(table, e)
			}
		}
	}
}

func lastPID() int {
	var buffer [128]byte
	data, _ := readProc("/proc/loadavg", buffer[:])
	pid, _ := strconv.Atoi(string(bytes.TrimSpace(data[bytes.LastIndexByte(data, ' ')+1:])))
	return pid
}

func tagsOf(pid int) []string {
	pooled := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(pooled)
	buffer := pooled[:]
	for tries := 0; tries < 200; tries++ {
		environ, err := readProc(procPath(pid, "environ"), buffer)
		switch {
		case err != nil:
			return nil
		case len(environ) == len(buffer):
			buffer = make([]byte, 4*len(buffer))
		case len(environ) > 0:
			for variable := range bytes.SplitSeq(environ, []byte{0}) {
				if value, ok := bytes.CutPrefix(variable, []byte(Marker+"=")); ok {
					return splitTags(string(value))
				}
			}
			return nil
		case hasNoEnvironment(pid) && tries > 0:
			return nil
		default: // it reads empty for a moment during exec
			time.Sleep(min(time.Duration(tries), 1) * time.Millisecond)
		}
	}
	return nil
}

func hasNoEnvironment(pid int) bool {
	fields := statFields(pid)
	if len(fields) <= statEnvEnd || fields[statMemory] == "0" {
		return true
	}
	const statCodeStart = 23 // set once exec has laid out the environment
	return fields[statCodeStart] != "0" && fields[statEnvStart] == fields[statEnvEnd]
}

// sessionSerial is the scheduler's number for pid's session, which unlike the
// session's id is never reused. It is 0 on a kernel without autogroups.
func sessionSerial(pid int) uint64 {
	var buffer [64]byte
	data, _ := readProc(procPath(pid, "autogroup"), buffer[:])
	number, _, _ := strings.Cut(strings.TrimPrefix(string(data), "/autogroup-"), " ")
	serial, _ := strconv.ParseUint(number, 10, 64)
	return serial
}

// bootID includes the pid namespace, as a container starts its pids anew.
func bootID() string {
	id, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return ""
	}
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return strings.TrimSpace(string(id)) + namespace
}
