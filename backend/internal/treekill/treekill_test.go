//go:build unix

package treekill

import (
	"os/exec"
	"syscall"
	"testing"
	"time"

	"runboard/backend/internal/proctable"
)

// started runs a shell that first does setup and then waits, in the given process group or a new one.
func started(t *testing.T, setup string, group int) (*exec.Cmd, proctable.Entry) {
	t.Helper()
	command := exec.Command("sh", "-c", setup+"; echo; exec sleep 600")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	ready, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("the shell did not start")
	}
	t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	entry, _ := proctable.Inspect(command.Process.Pid)
	return command, entry
}

func TestEndAsksAndThenForces(t *testing.T) {
	for setup, c := range map[string]struct {
		polite time.Duration
		want   syscall.Signal
	}{":": {time.Minute, syscall.SIGTERM}, "trap '' TERM": {time.Millisecond, syscall.SIGKILL}} {
		command, entry := started(t, setup, 0)
		if !End(Only([]proctable.Entry{entry}), c.polite, time.Minute) {
			t.Fatalf("%s: it did not end", setup)
		}
		_ = command.Wait()
		if got := command.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != c.want {
			t.Errorf("%s: it ended by %v, want %v", setup, got, c.want)
		}
	}
}

func TestOnlySparesTheGroupAndAPidsNewOwner(t *testing.T) {
	_, meant := started(t, ":", 0)
	_, neighbour := started(t, ":", meant.Group)
	earlierOwner := neighbour
	earlierOwner.Start--
	if !Kill(Only([]proctable.Entry{meant, earlierOwner}), time.Minute) || meant.Running() || !neighbour.Running() {
		t.Errorf("the one that was meant runs: %v; its neighbour runs: %v", meant.Running(), neighbour.Running())
	}
}
