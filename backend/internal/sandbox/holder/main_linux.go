package holder

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"runboard/backend/internal/sandbox/layout"
)

// handoverFD is the socket on which the holder hands descriptors to the app.
const handoverFD = 3

// request asks for one thing. With neither Rules nor Socket, the answer says whether the holder is busy.
type request struct {
	// Rules are to be put in force, where they are not yet.
	Rules layout.Layout
	// Socket is the family, type and protocol of a socket to make in the holder's network.
	Socket *[3]int
	// Clear kills every other process inside.
	Clear bool
}

type response struct {
	Failure string
	Errno   unix.Errno
	// Busy means that other processes live in the holder's namespaces.
	Busy bool
}

// Main serves the app until it goes away. The holder's own folder is the second argument.
func Main() int {
	if len(os.Args) != 3 || os.Getpid() != 1 {
		return 2
	}
	// Runs must not end the holder with a careless pkill. Ignoring SIGCHLD also
	// makes the kernel clear away the orphans that a first process inherits.
	signal.Ignore()
	requests, responses := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	view, err := newView(os.Args[2])
	if err == nil {
		err = raiseLoopback()
	}
	if responses.Encode(responseFor(err)) != nil || err != nil {
		return 1
	}
	for {
		var next request
		if requests.Decode(&next) != nil {
			return 0
		}
		var answer response
		switch {
		case next.Rules != nil:
			answer = responseFor(view.apply(next.Rules))
		case next.Socket != nil:
			answer = responseFor(handOverSocket(*next.Socket))
		default:
			answer.Busy = hasCompany()
			if answer.Busy && next.Clear {
				// Main has checked that this is a first process, so "all" means all in its own namespace.
				_ = unix.Kill(-1, unix.SIGKILL)
			}
		}
		if responses.Encode(answer) != nil {
			return 0
		}
	}
}

func responseFor(err error) response {
	if err == nil {
		return response{}
	}
	errno, _ := errors.AsType[unix.Errno](err)
	return response{Failure: err.Error(), Errno: errno}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, _ := unix.NewIfreq("lo")
	loopback.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback); err != nil {
		return fmt.Errorf("start localhost: %w", err)
	}
	return nil
}

// handOverSocket lets the app act inside: a socket stays in the network in which it was made.
func handOverSocket(kind [3]int) error {
	socket, err := unix.Socket(kind[0], kind[1], kind[2])
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	return unix.Sendmsg(handoverFD, []byte{0}, unix.UnixRights(socket), nil, 0)
}

func hasCompany() bool {
	entries, _ := os.ReadDir(Root + "/proc")
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		pid, _ := strconv.Atoi(entry.Name())
		return pid > 1
	})
}
