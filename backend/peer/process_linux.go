package peer

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	holds := func(pid int) bool { return hasOpen(pid, link) }

	recent.Lock()
	candidates := slices.Clone(recent.pids)
	recent.Unlock()
	found := slices.IndexFunc(candidates, holds)
	if found < 0 {
		candidates = numbersIn("/proc")
		if found = slices.IndexFunc(candidates, holds); found < 0 {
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

func hasOpen(pid int, link string) bool {
	dir := procPath(pid, "fd/")
	return slices.ContainsFunc(numbersIn(dir), func(fd int) bool {
		target, _ := os.Readlink(dir + strconv.Itoa(fd))
		return target == link
	})
}

// numbersIn lists a directory's numeric names, highest and so mostly newest first.
func numbersIn(path string) (numbers []int) {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	for _, name := range slices.Backward(names) {
		if number, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func stateAndParent(pid int) (state string, parent int) {
	stat, _ := os.ReadFile(procPath(pid, "stat"))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 2 {
		return "", 0
	}
	parent, _ = strconv.Atoi(fields[1])
	return fields[0], parent
}

func parentOf(pid int) int {
	_, parent := stateAndParent(pid)
	return parent
}

func running(pid int) bool {
	state, _ := stateAndParent(pid)
	return state != "" && state != "Z" && state != "X"
}

// cwdOf still names a directory that was deleted: the caller belongs there, not to whatever project is open.
func cwdOf(pid int) string {
	dir, _ := os.Readlink(procPath(pid, "cwd"))
	if before, marked := strings.CutSuffix(dir, " (deleted)"); marked {
		if _, err := os.Stat(dir); err != nil {
			return before
		}
	}
	return dir
}

func nameOf(pid int) string {
	name, _ := os.ReadFile(procPath(pid, "comm"))
	return strings.TrimSuffix(string(name), "\n")
}
