package sandbox

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/proc"
)

const (
	probeArg = "__sandbox-probe"
	// probeReport is what the probe prints when only its write to the tree worked.
	probeReport   = "confined"
	probePatience = time.Minute
)

// Status is the result of the self-test.
type Status struct {
	Available bool
	// Cause and Remedy are sentences for the owner, set when the sandbox is not available.
	Cause, Remedy string
}

// Error makes a failed self-test an error.
func (s Status) Error() string { return s.Cause + " " + s.Remedy }

// Status gives the result of the last self-test, and runs one if there was none.
func (s *Sandbox) Status(env []string) Status {
	s.checking.Lock()
	defer s.checking.Unlock()
	if s.status == nil {
		s.check(env)
	}
	return *s.status
}

// Check runs the self-test again, as after the owner has applied a remedy. It confines a
// real process, which must fail both to write outside its tree and to connect out. env is the owner's.
func (s *Sandbox) Check(env []string) Status {
	s.checking.Lock()
	defer s.checking.Unlock()
	s.check(env)
	return *s.status
}

func (s *Sandbox) check(env layout.Env) {
	status := Status{Available: true}
	err := checkSystem(s)
	if err == nil {
		err = s.tryProbe(env)
	}
	if err != nil && !errors.As(err, &status) {
		status = diagnose(err)
	}
	s.status = &status
}

func (s *Sandbox) tryProbe(env layout.Env) error {
	if s.options.DataDir == "" {
		return Status{Cause: "Runboard's data folder is missing.", Remedy: "Start Runboard again."}
	}
	dir := filepath.Join(s.options.DataDir, "sandbox", "self-test")
	tree := filepath.Join(dir, "tree")
	if err := os.MkdirAll(tree, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	defer s.Forget(tree) //nolint:errcheck // What stays is used by the next self-test.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	// One target is hidden from runs and one is read-only. The owner can write to both.
	inHome := filepath.Join(env.Get("HOME"), ".runboard-self-test-"+rand.Text())
	defer os.Remove(inHome)

	var output bytes.Buffer
	argv := []string{s.helper, probeArg, listener.Addr().String(), filepath.Join(dir, "outside"), inHome}
	run, err := s.start(Request{Tree: tree}, proc.Spec{Label: "sandbox self-test", Path: s.helper, Argv: argv, Dir: tree, Env: env, Stdout: &output, Stderr: &output})
	if err != nil {
		return err
	}
	defer time.AfterFunc(probePatience, run.Stop).Stop()
	<-run.Done()
	if said := strings.TrimSpace(output.String()); run.ExitCode() != 0 || !strings.HasSuffix(said, probeReport) {
		return fmt.Errorf("%.300s (exit code %d)", said, run.ExitCode())
	}
	return nil
}

// probe runs inside. Its arguments are an address that it must not reach, and files that it must not make.
func probe(args []string) int {
	report := func(text string, code int) int {
		fmt.Println(text)
		return code
	}
	if len(args) == 0 {
		return 2
	}
	if err := os.WriteFile("inside", nil, 0o600); err != nil {
		return report("a write inside the working tree failed: "+err.Error(), 1)
	}
	for _, path := range args[1:] {
		if os.WriteFile(path, nil, 0o600) == nil {
			return report("a write outside the working tree succeeded", 1)
		}
	}
	if _, err := net.DialTimeout("tcp", args[0], probePatience/2); err == nil {
		return report("a connection out of the sandbox succeeded", 1)
	}
	return report(probeReport, 0)
}

func failedSelfTest(err error, remedy string) Status {
	return Status{Cause: fmt.Sprintf("The sandbox's self-test failed: %v.", err), Remedy: remedy}
}
