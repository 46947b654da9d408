// Package datadir finds the folder of private state, and lets one process at a time own it.
package datadir

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"

	"runboard/backend/trust"
)

// ErrOwned means that another process holds the folder.
var ErrOwned = errors.New("another Runboard process is using the data folder")

// The path of a socket must fit in 104 bytes on macOS, and 108 elsewhere.
const maxSocketPath = 100

// Dir is the absolute path of a data folder.
type Dir string

// Find gives RUNBOARD_HOME if it is set, else the user's standard folder.
func Find() (Dir, error) {
	if home := os.Getenv("RUNBOARD_HOME"); home != "" {
		path, err := filepath.Abs(home)
		return Dir(path), err
	}
	return standard(), nil
}

func standard() Dir { return Dir(filepath.Join(xdg.DataHome, "runboard")) }

// Path names a file inside.
func (d Dir) Path(name string) string { return filepath.Join(string(d), name) }

// KeychainNamespace keeps the secrets of separate data folders apart.
func (d Dir) KeychainNamespace() string {
	if d == standard() {
		return ""
	}
	return trust.Hash(string(d))[:12]
}

// Lock makes the folder, private, and takes it until unlock or the process's death.
func (d Dir) Lock() (unlock func(), err error) {
	if err := errors.Join(os.MkdirAll(string(d), 0o700), os.Chmod(string(d), 0o700)); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	lock := flock.New(d.Path("lock"))
	if taken, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	} else if !taken {
		return nil, ErrOwned
	}
	return func() { _ = lock.Unlock() }, nil
}

// Socket is where the owner of the folder listens, if it does.
func (d Dir) Socket() string {
	if elsewhere, err := os.ReadFile(d.Path("socket-path")); err == nil {
		return string(elsewhere)
	}
	return d.Path("owner.sock")
}

// Listen opens the owner's socket. Hold the lock. cleanup follows the listener's Close.
func (d Dir) Listen() (listener net.Listener, cleanup func(), err error) {
	path, pointer := d.Path("owner.sock"), d.Path("socket-path")
	_, _ = os.Remove(path), os.Remove(pointer)
	cleanup = func() {}
	if len(path) > maxSocketPath {
		short, err := os.MkdirTemp("", "runboard-")
		if err != nil {
			return nil, nil, err
		}
		path, cleanup = filepath.Join(short, "owner.sock"), func() { _, _ = os.Remove(pointer), os.RemoveAll(short) }
		if err := os.WriteFile(pointer, []byte(path), 0o600); err != nil {
			return nil, nil, err
		}
	}
	listener, err = net.Listen("unix", path)
	return listener, cleanup, err
}
