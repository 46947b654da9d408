package proctable

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// nameLimit is the length at which Linux cuts a process's name.
const nameLimit = 15

// Alive reports whether a process with this pid is running.
func Alive(pid int) bool {
	entry, found := Inspect(pid)
	return found && !entry.Zombie
}

// Name is the short name of a process. Linux cuts it at 15 bytes.
func Name(pid int) string {
	name, _ := os.ReadFile(procPath(pid, "comm"))
	return strings.TrimSuffix(string(name), "\n")
}

// FullName is Name, completed from the command line where it was cut.
func FullName(pid int) string {
	name := Name(pid)
	if len(name) < nameLimit {
		return name
	}
	arguments, _ := os.ReadFile(procPath(pid, "cmdline"))
	program, _, _ := strings.Cut(string(arguments), "\x00")
	if whole := filepath.Base(program); strings.HasPrefix(whole, name) {
		return whole
	}
	return name
}

// Cwd is the working folder of a process. It still names a folder that has been deleted, since that
// is where the process belongs.
func Cwd(pid int) string {
	dir, _ := os.Readlink(procPath(pid, "cwd"))
	if before, marked := strings.CutSuffix(dir, " (deleted)"); marked {
		// A folder that exists may truly have such a name.
		if _, err := os.Stat(dir); err != nil {
			return before
		}
	}
	return dir
}

// OpenFile says what a process has open as descriptor fd: a path, or a name such as "pipe:[123]".
func OpenFile(pid, fd int) string {
	target, _ := os.Readlink(procPath(pid, "fd/"+strconv.Itoa(fd)))
	return target
}

// HasOpen reports whether a process has a file open, by the name that OpenFile gives.
func HasOpen(pid int, name string) bool {
	for _, fd := range slices.Backward(numbersIn(procPath(pid, "fd"))) {
		if OpenFile(pid, fd) == name {
			return true
		}
	}
	return false
}

// Getenv gives a variable of the environment that a process started with. While a process replaces
// its program, its environment reads as empty for a moment, and Getenv waits up to 200 ms for that to pass.
func Getenv(pid int, name string) string {
	buffer := make([]byte, 16<<10)
	for tries := range 200 {
		environ, err := readOnce(procPath(pid, "environ"), buffer)
		switch {
		case err != nil:
			return ""
		case len(environ) == len(buffer):
			buffer = make([]byte, 4*len(buffer))
		case len(environ) > 0:
			for variable := range bytes.SplitSeq(environ, []byte{0}) {
				if value, found := bytes.CutPrefix(variable, []byte(name+"=")); found {
					return string(value)
				}
			}
			return ""
		case tries == 0: // Read once more before believing that it is empty.
		case hasNoEnvironment(pid):
			return ""
		default:
			time.Sleep(time.Millisecond)
		}
	}
	return ""
}

// hasNoEnvironment tells a process whose environment is truly empty from one that is still starting.
func hasNoEnvironment(pid int) bool {
	fields := statFields(pid)
	if len(fields) <= statEnvEnd || fields[statMemory] == "0" {
		return true
	}
	// The kernel sets the start of the code only after it has laid out the environment.
	return fields[statCodeStart] != "0" && fields[statEnvStart] == fields[statEnvEnd]
}
