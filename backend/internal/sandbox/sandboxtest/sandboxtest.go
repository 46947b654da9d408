//go:build unix

// Package sandboxtest runs a package's tests as an ordinary user. Root passes
// checks that a user does not, so a sandbox that was tested as root proves little.
package sandboxtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const nobody = 65534

// Run is m.Run. If the process is root, it runs a copy of the test binary as the
// user nobody instead, in an empty folder. RUNBOARD_TEST_AS_ROOT=1 prevents that.
// Each lend is called first, as root, to put into that folder something that the
// tests need and only root can reach. It gives the variables that point to it.
func Run(m *testing.M, lend ...func(dir string) []string) int {
	if os.Getuid() != 0 || os.Getenv("RUNBOARD_TEST_AS_ROOT") != "" {
		return m.Run()
	}
	code, err := runAsNobody(lend)
	if err != nil {
		fmt.Fprintln(os.Stderr, "run the tests as an ordinary user:", err)
		return 1
	}
	return code
}

func runAsNobody(lend []func(string) []string) (int, error) {
	dir, err := os.MkdirTemp("/var/tmp", "runboard-test-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	self, _ := os.Executable()
	program := filepath.Join(dir, filepath.Base(self))
	if err := exec.Command("install", "-m", "755", self, program).Run(); err != nil {
		return 0, err
	}
	if err := os.Chmod(dir, 0o755); err != nil {
		return 0, err
	}
	// These name files in a folder that only root can enter.
	args := slices.DeleteFunc(slices.Clone(os.Args[1:]), func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains([]string{"-test.testlogfile", "-test.gocoverdir", "-test.coverprofile"}, name)
	})
	command := exec.Command(program, args...)
	command.Dir, command.Stdout, command.Stderr = dir, os.Stdout, os.Stderr
	command.Env = append(os.Environ(), "HOME="+dir, "TMPDIR=/tmp")
	for _, prepare := range lend {
		command.Env = append(command.Env, prepare(dir)...)
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if err := command.Start(); err != nil {
		return 0, err
	}
	_ = command.Wait() // The exit code tells all.
	return command.ProcessState.ExitCode(), nil
}
