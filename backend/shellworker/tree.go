package shellworker

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// grace is the time between a polite stop and a forced one.
const grace = 2 * time.Second

// exiting is taken for good by whoever ends the worker, so that it cannot leave halfway through ending its tree.
var exiting sync.Mutex

func exit(code int) {
	exiting.Lock()
	os.Exit(code)
}

// abort ends all that the worker started, politely and then by force, and exits.
func abort(code int) {
	exiting.Lock()
	stop(slices.Concat(descendants(os.Getpid()), groupMembers()))
	killRest(code)
}

func killRest(code int) {
	// A process may fork while the list is made, so it is made again until it is empty.
	for range 20 {
		left := slices.DeleteFunc(slices.Concat(descendants(os.Getpid()), groupMembers()), hasEnded)
		if len(left) == 0 {
			break
		}
		for _, p := range left {
			_ = p.Kill()
		}
		time.Sleep(10 * time.Millisecond)
	}
	os.Exit(code)
}

// stop asks processes to end, and kills those that are still there after the grace.
func stop(processes []*process.Process) {
	slices.SortFunc(processes, func(a, b *process.Process) int { return int(a.Pid - b.Pid) })
	processes = slices.CompactFunc(processes, func(a, b *process.Process) bool { return a.Pid == b.Pid })
	for _, p := range processes {
		_ = p.Terminate()
	}
	for deadline := time.Now().Add(grace); len(processes) > 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
		processes = slices.DeleteFunc(processes, hasEnded)
	}
	for _, p := range processes {
		_ = p.Kill()
	}
}

// hasEnded compares start times too, so a stranger that has taken over the pid is left alone.
func hasEnded(p *process.Process) bool {
	running, _ := p.IsRunning()
	status, _ := p.Status()
	return !running || slices.Contains(status, process.Zombie)
}

// descendants lists the processes below pid, whichever group or session they have moved to.
func descendants(pid int) []*process.Process {
	all, _ := process.Processes()
	children := map[int32][]*process.Process{}
	for _, p := range all {
		if parent, err := p.Ppid(); err == nil {
			children[parent] = append(children[parent], p)
		}
	}
	var found []*process.Process
	for queue := withPid(pid); len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for _, child := range children[parent.Pid] {
			// Windows keeps a dead parent's pid on its orphans, who are older than the pid's new owner.
			if startedAfter(child, parent) {
				found, queue = append(found, child), append(queue, child)
			}
		}
		delete(children, parent.Pid)
	}
	return found
}

func withPid(pid int) []*process.Process {
	p, err := process.NewProcess(int32(pid))
	if err != nil {
		return nil
	}
	return []*process.Process{p}
}
