//go:build !windows

package gitrun

import "os/exec"

func hideWindow(*exec.Cmd) {}
