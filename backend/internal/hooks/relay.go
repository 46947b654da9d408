//go:build unix

package hooks

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"runboard/backend/trust"
)

// Codex runs each line in a sandbox of its own, from which Runboard's socket cannot be reached. In a terminal a rule in the
// owner's settings lets `runboard exec` out. Where no such rule can be had, the hook, which runs outside that sandbox, starts
// a relay. The relay runs `runboard exec` into named pipes, and the rewritten line only reads those. Nothing is submitted
// until the pipes are opened, so a line that Codex refuses after all does not run.

const (
	// relayPatience is how long a relay waits for Codex to start the rewritten line.
	relayPatience = 10 * time.Minute
	// notRun is the exit code of `runboard exec` for a line that did not run.
	notRun = 125
	// Codex does not tell its hook of a folder that the model chose for a line. usualFolder links to the one in
	// which the relay would run it, and otherFolder is the pipe through which the rewritten line names another.
	usualFolder, otherFolder = "usual-folder", "other-folder"
)

var pipeNames = []string{"stdout", "stderr", "code"}

// startRelay gives the line that collects the result of execWords, whose last is the model's own line.
func (c Call) startRelay(e event, execWords []string) (string, error) {
	scratch, err := c.scratch()
	if err != nil {
		return "", err
	}
	line := execWords[len(execWords)-1]
	dir := filepath.Join(scratch, trust.Hash(e.Session, cmp.Or(e.ToolUse, rand.Text()), line)[:16])
	collect := join(c.hookWords(Codex, "--collect", dir, "--", line)...)
	// A card's hook and a connected one both hear of the call. Whichever comes first starts the relay.
	if err := os.Mkdir(dir, 0o700); errors.Is(err, fs.ErrExist) {
		return collect, nil
	}
	err = os.Symlink(e.Dir, filepath.Join(dir, usualFolder))
	for _, name := range append([]string{otherFolder}, pipeNames...) {
		err = errors.Join(err, unix.Mkfifo(filepath.Join(dir, name), 0o600))
	}
	if err != nil {
		return "", fmt.Errorf("Runboard could not prepare this line, so it did not run: %w", err)
	}
	relay := exec.Command(c.Program, c.hookWords(Codex, append([]string{"--relay", dir, "--"}, execWords[1:]...)...)[1:]...)
	relay.Dir, relay.SysProcAttr = e.Dir, &syscall.SysProcAttr{Setsid: true}
	if err := relay.Start(); err != nil {
		return "", fmt.Errorf("Runboard could not prepare this line, so it did not run: %w", err)
	}
	return collect, relay.Process.Release()
}

func openPipes(dir string, flag int) (pipes []*os.File, err error) {
	for _, name := range pipeNames {
		// The descriptor is left blocking, because Go's poller does not see the end of a named pipe on macOS.
		descriptor, err := unix.Open(filepath.Join(dir, name), flag|unix.O_CLOEXEC, 0)
		for errors.Is(err, unix.EINTR) {
			descriptor, err = unix.Open(filepath.Join(dir, name), flag|unix.O_CLOEXEC, 0)
		}
		if err != nil {
			return nil, err
		}
		pipes = append(pipes, os.NewFile(uintptr(descriptor), name))
	}
	return pipes, nil
}

// Relay runs the program with args into the pipes in dir once they are opened, and ends it if their reader goes away.
func (r Route) Relay(dir string, args []string) error {
	defer os.RemoveAll(dir)
	folder, err := unix.Open(filepath.Join(dir, otherFolder), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	opened := make(chan []*os.File, 1)
	go func() {
		pipes, _ := openPipes(dir, unix.O_WRONLY)
		opened <- pipes
	}()
	var pipes []*os.File
	select {
	case pipes = <-opened:
	case <-time.After(relayPatience):
	}
	if pipes == nil {
		return errors.New("nothing came to collect the result")
	}
	client := exec.Command(r.Program, args...)
	client.Stdout, client.Stderr = pipes[0], pipes[1]
	// Another folder is named before the other pipes are opened, so it is there by now.
	named := make([]byte, unix.PathMax)
	if length, _ := unix.Read(folder, named); length > 0 {
		client.Dir = string(named[:length])
	}
	if err := client.Start(); err != nil {
		return err
	}
	go func() {
		// Polling for nothing returns only when the reader has closed its end.
		watched := []unix.PollFd{{Fd: int32(pipes[2].Fd()), Events: unix.POLLHUP}}
		for watched[0].Revents == 0 {
			_, _ = unix.Poll(watched, -1)
		}
		_ = client.Process.Signal(syscall.SIGTERM)
	}()
	_ = client.Wait()
	_, err = fmt.Fprint(pipes[2], client.ProcessState.ExitCode())
	return err
}

// nameFolder tells the relay of the current folder, unless that is the usual one.
func nameFolder(dir string) error {
	here, errHere := os.Stat(".")
	usual, errUsual := os.Stat(filepath.Join(dir, usualFolder))
	if err := errors.Join(errHere, errUsual); err != nil || os.SameFile(here, usual) {
		return err
	}
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	pipe, err := os.OpenFile(filepath.Join(dir, otherFolder), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = pipe.WriteString(folder)
	return errors.Join(err, pipe.Close())
}

// Collect passes on what the relay in dir writes, and gives the line's exit code.
func Collect(dir string, stdout, stderr io.Writer) int {
	if err := nameFolder(dir); err != nil {
		fmt.Fprintf(stderr, "runboard: This line did not run. Send it again without workdir, and with cd before the command. (%v)\n", err)
		return notRun
	}
	pipes, err := openPipes(dir, unix.O_RDONLY)
	if err != nil {
		fmt.Fprintf(stderr, "runboard: This line did not run. Send the command itself again. (%v)\n", err)
		return notRun
	}
	var copying sync.WaitGroup
	copying.Go(func() { _, _ = io.Copy(stdout, pipes[0]) })
	copying.Go(func() { _, _ = io.Copy(stderr, pipes[1]) })
	copying.Wait()
	written, _ := io.ReadAll(pipes[2])
	code, err := strconv.Atoi(string(written))
	if err != nil || code < 0 {
		return notRun
	}
	return code
}
