//go:build !linux

package proctable

import (
	"path/filepath"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// Alive reports whether a process with this pid exists.
func Alive(pid int) bool {
	exists, _ := process.PidExists(int32(pid))
	return exists
}

// Name is the name of a process, without .exe.
func Name(pid int) string { return strings.TrimSuffix(FullName(pid), ".exe") }

// FullName is the name of a process as the system gives it.
func FullName(pid int) string {
	name, _ := (&process.Process{Pid: int32(pid)}).Name()
	return name
}

// Cwd is the working folder of a process.
func Cwd(pid int) string {
	dir, err := (&process.Process{Pid: int32(pid)}).Cwd()
	if err != nil || dir == "" {
		return ""
	}
	return filepath.Clean(dir)
}
