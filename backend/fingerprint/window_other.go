//go:build !windows

package fingerprint

import "os/exec"

func hideWindow(*exec.Cmd) {}
