package holder

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"runboard/backend/internal/sandbox/layout"
)

// ErrEnded means that the holder is gone, and with it all that ran inside.
var ErrEnded = errors.New("the sandbox has ended")

// Holder is the app's handle on a holder. It is safe for concurrent use.
type Holder struct {
	command *exec.Cmd
	input   io.Closer

	mu        sync.Mutex
	requests  *gob.Encoder
	responses *gob.Decoder
	handover  *os.File
}

// failure is an error inside the holder. It keeps the system's error number.
type failure struct{ response }

func (f failure) Error() string { return f.Failure }
func (f failure) Unwrap() error { return f.Errno }

// Start makes new namespaces. dir is the holder's own folder, which runs must not see.
func Start(dir string) (*Holder, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "handover"), os.NewFile(uintptr(pair[1]), "handover")
	defer theirs.Close()
	// This path names the running program even after its file was replaced.
	command := &exec.Cmd{Path: "/proc/self/exe", Args: []string{"sandbox", Arg, dir}, Dir: "/", Env: []string{"GOMAXPROCS=1"}, ExtraFiles: []*os.File{theirs}}
	command.SysProcAttr = &syscall.SysProcAttr{
		Setsid:      true,
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
		// These count only in the new namespaces. The last three are what an overlay needs to copy a file.
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN},
	}
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	err = errors.Join(inputErr, outputErr)
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		_ = ours.Close()
		return nil, fmt.Errorf("make namespaces: %w", err)
	}
	h := &Holder{command: command, input: input, handover: ours, requests: gob.NewEncoder(input), responses: gob.NewDecoder(output)}
	if _, err := h.receive(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// PID names the namespaces. No other process can get that number before Close.
func (h *Holder) PID() int { return h.command.Process.Pid }

// Close ends the holder and every process inside. It does not wait for them,
// because the kernel first writes the caches to the disk, which can take seconds.
func (h *Holder) Close() {
	_ = h.command.Process.Kill()
	_ = h.input.Close()
	h.mu.Lock()
	defer h.mu.Unlock()
	_ = h.handover.Close()
	go func() { _ = h.command.Wait() }()
}

// Apply puts rules in force, also for the runs that have started.
func (h *Holder) Apply(rules layout.Layout) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, err := h.ask(request{Rules: rules})
	return err
}

// Busy reports whether any process lives inside. With clear, those that do are killed.
func (h *Holder) Busy(clear bool) (bool, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	answer, err := h.ask(request{Clear: clear})
	return answer.Busy, err
}

// ask needs h.mu.
func (h *Holder) ask(what request) (response, error) {
	if h.requests.Encode(what) != nil {
		return response{}, ErrEnded
	}
	return h.receive()
}

func (h *Holder) receive() (answer response, err error) {
	if h.responses.Decode(&answer) != nil {
		return answer, ErrEnded
	}
	if answer.Failure != "" {
		return answer, failure{answer}
	}
	return answer, nil
}
