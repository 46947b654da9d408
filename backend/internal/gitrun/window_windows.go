package gitrun

import (
	"os/exec"
	"syscall"
)

// hideWindow keeps a console from flashing up over the desktop app.
func hideWindow(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{HideWindow: true} }
