package httpd

import (
	"runboard/backend/api"
	"runboard/backend/internal/proctable"
)

// CommandLineActor is the owner at the command line that runs as process pid, with the program that started it.
func CommandLineActor(pid int) api.Actor {
	owner := api.Actor{Kind: api.ActorOwner, Door: api.DoorCommandLine}
	process, _ := proctable.Inspect(pid)
	if name := proctable.FullName(process.Parent); process.Parent > 0 && name != "" {
		owner.Program, owner.PID = name, process.Parent
	}
	return owner
}

// CommandLineName is CommandLineActor, worded.
func CommandLineName(pid int) string { return CommandLineActor(pid).String() }
