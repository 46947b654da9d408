//go:build !linux

package peer

import (
	"path/filepath"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

func running(pid int) bool {
	exists, _ := process.PidExists(int32(pid))
	return exists
}

func cwdOf(pid int) string {
	dir, err := (&process.Process{Pid: int32(pid)}).Cwd()
	if err != nil || dir == "" {
		return ""
	}
	return filepath.Clean(dir)
}

func nameOf(pid int) string {
	name, _ := (&process.Process{Pid: int32(pid)}).Name()
	return strings.TrimSuffix(name, ".exe")
}
