//go:build unix

package proc

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

func (s *Supervisor) spawn(spec Spec, streams *streams, tag string) (*exec.Cmd, *tree, error) {
	cmd, err := startSession(spec, streams)
	if errors.Is(err, syscall.ENOEXEC) && isScript(spec) {
		spec.Path, spec.Argv = "/bin/sh", append([]string{"sh", "--", spec.Path}, spec.Argv[1:]...)
		cmd, err = startSession(spec, streams)
	}
	if err != nil {
		return nil, nil, err
	}
	brandFor(tag).setOn(cmd.Process.Pid)
	return cmd, newTree(cmd.Process.Pid, tag, pipeNames(streams), s.ledger), nil
}

func startSession(spec Spec, streams *streams) (*exec.Cmd, error) {
	cmd := streams.command(spec)
	cmd.ExtraFiles = spec.ExtraFiles
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, cmd.Start()
}

// isScript tells text from a foreign binary as shells do: by a NUL in the first line.
func isScript(spec Spec) bool {
	path := spec.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(spec.Dir, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 256)
	n, _ := file.Read(head)
	line, _, _ := bytes.Cut(head[:n], []byte("\n"))
	return bytes.IndexByte(line, 0) < 0
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return 126
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
