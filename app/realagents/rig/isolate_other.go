//go:build !linux

package rig

import (
	"os/exec"
	"testing"
)

// Isolated skips the test: only Linux has network namespaces.
func Isolated(t *testing.T) bool {
	mustBeIsolated(t)
	return false
}

func mustBeIsolated(t testing.TB) {
	t.Skip("Real agents run only in a network namespace, which needs Linux.")
}

func inOwnGroup(*exec.Cmd) {}
