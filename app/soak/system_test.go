package soak

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// process has its start time, since pids are reused.
type process struct {
	pid     int
	started string
}

// processes are all that work in the project, as the system tells it, but for the app itself.
func (s *soak) processes(app int) (found []process) {
	const statStart = 19
	entries, err := os.ReadDir("/proc")
	apptest.Must(s.T, err)
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if cwd, _ := os.Readlink("/proc/" + entry.Name() + "/cwd"); pid > 0 && pid != app && cwd == s.Project {
			stat := s.Read("/proc/" + entry.Name() + "/stat")
			if fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(fields) > statStart {
				found = append(found, process{pid, fields[statStart]})
			}
		}
	}
	return found
}

type holdings struct {
	Goroutines, Descriptors int
	HeapKiB, ResidentKiB    int64
}

func (s *soak) holdings() (h holdings) {
	inside := apptest.Do(s.App, api.GetDiagnostics, api.None{})
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.PID()))
	apptest.Must(s.T, err)
	_, status, _ := strings.Cut(s.Read(fmt.Sprintf("/proc/%d/status", s.PID())), "VmRSS:")
	_, err = fmt.Sscan(status, &h.ResidentKiB)
	apptest.Must(s.T, err)
	h.Goroutines, h.Descriptors, h.HeapKiB = inside.Goroutines, len(descriptors), inside.HeapBytes>>10
	return h
}

// restingHoldings waits until connections have closed and background work has ended.
func (s *soak) restingHoldings() holdings {
	least := s.holdings()
	for unchanged := 0; unchanged < 3; unchanged++ {
		time.Sleep(100 * time.Millisecond)
		if now := s.holdings(); !least.backTo(now) {
			least, unchanged = now, 0
		}
	}
	return least
}

// backTo allows for the database's pool of readers, and for the rules and cards that a round adds.
// Resident memory is only reported: it holds SQLite's caches, which fill as the database grows.
func (h holdings) backTo(before holdings) bool {
	return h.Goroutines <= before.Goroutines+2 && h.Descriptors <= before.Descriptors+6 && h.HeapKiB <= before.HeapKiB+1024
}
