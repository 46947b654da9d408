package httpd

import (
	"fmt"

	"github.com/shirou/gopsutil/v4/process"
)

// CommandLineName records who ran an owner's command: the program that started process pid.
func CommandLineName(pid int) string {
	if parent, err := (&process.Process{Pid: int32(pid)}).Ppid(); err == nil {
		if name, err := (&process.Process{Pid: parent}).Name(); err == nil {
			return fmt.Sprintf("owner (command line, from %s, pid %d)", name, parent)
		}
	}
	return "owner (command line)"
}
