package proc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

// Spec describes a child.
type Spec struct {
	// Label is what Owns answers for the child and its descendants.
	Label string
	// Path is the program. A bare name is looked up in the PATH of Env.
	Path string
	// Argv starts with the program's name.
	Argv []string
	Dir  string
	// Env is the whole environment: nothing of the app's is added.
	Env []string
	// Stdout and Stderr may be nil, or one and the same. Done waits for a Write in progress.
	Stdout, Stderr io.Writer
	// Stdin gives the child a pipe in place of the null device.
	Stdin bool
	// Files, if set, are the child's own stdin, stdout and stderr, in place of the three fields above. They stay open.
	Files []*os.File
	// ExtraFiles become the child's files 3 and up, and stay open too. Windows ignores them.
	ExtraFiles []*os.File
}

// Start runs a child as the root of a new tree.
func (s *Supervisor) Start(spec Spec) (*Process, error) {
	if err := spec.resolve(); err != nil {
		return nil, err
	}
	s.starting.RLock()
	defer s.starting.RUnlock()
	if s.closed {
		return nil, ErrClosed
	}
	streams, err := openStreams(spec)
	if err != nil {
		return nil, err
	}
	defer streams.closeChildEnds()

	p := &Process{
		Stdin: streams.input, label: spec.Label, tag: s.nextTag(), supervisor: s,
		done: make(chan struct{}), settled: make(chan struct{}), released: make(chan struct{}),
	}
	spec.Env = s.marked(spec.Env, p.tag)
	cmd, tree, err := s.spawn(spec, streams, p.tag)
	if err != nil {
		streams.closeOwnEnds()
		return nil, spec.explain(err)
	}
	p.pid, p.tree = cmd.Process.Pid, tree
	s.remember(p)
	go p.watch(cmd, streams)
	return p, nil
}

// StartFailureCode is the exit code that a shell gives for an error from Start:
// 127 if there is no such program, else 126.
func StartFailureCode(err error) int {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, exec.ErrNotFound) {
		return 127
	}
	return 126
}

func (spec *Spec) resolve() error {
	if len(spec.Argv) == 0 {
		spec.Argv = []string{spec.Path}
	}
	if spec.Path == "" {
		spec.Path = spec.Argv[0]
	}
	if filepath.Base(spec.Path) != spec.Path {
		return nil
	}
	path, err := interp.LookPathDir(spec.Dir, expand.ListEnviron(spec.Env...), spec.Path)
	if err != nil {
		return &exec.Error{Name: spec.Path, Err: exec.ErrNotFound}
	}
	spec.Path = path
	return nil
}

// explain words a failure to start. The system gives the same error for a missing working directory
// as for a missing program, so the directory is checked first.
func (spec *Spec) explain(err error) error {
	if _, missing := os.Stat(spec.Dir); spec.Dir != "" && missing != nil {
		return fmt.Errorf("%s: cannot start in %s, which is missing or unreadable", spec.Argv[0], spec.Dir)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", spec.Path, cause.Err)
	}
	return err
}
