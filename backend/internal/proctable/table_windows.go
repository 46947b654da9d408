package proctable

import "github.com/shirou/gopsutil/v4/process"

// Inspect reads one process. It reports false if there is none with that pid, or it cannot be read.
func Inspect(pid int) (Entry, bool) {
	found, err := process.NewProcess(int32(pid))
	if err != nil {
		return Entry{}, false
	}
	started, startErr := found.CreateTime()
	parent, parentErr := found.Ppid()
	return Entry{Identity: Identity{PID: pid, Start: uint64(started)}, Parent: int(parent)}, startErr == nil && parentErr == nil
}

// All lists every process that can be read.
func All() []Entry {
	pids, _ := process.Pids()
	var table []Entry
	for _, pid := range pids {
		if entry, found := Inspect(int(pid)); found {
			table = append(table, entry)
		}
	}
	return table
}
