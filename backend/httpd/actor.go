package httpd

import (
	"fmt"

	"runboard/backend/internal/proctable"
)

// CommandLineName records who ran an owner's command: the program that started process pid.
func CommandLineName(pid int) string {
	process, _ := proctable.Inspect(pid)
	if name := proctable.FullName(process.Parent); process.Parent > 0 && name != "" {
		return fmt.Sprintf("owner (command line, from %s, pid %d)", name, process.Parent)
	}
	return "owner (command line)"
}
