// Package sandbox runs a command so that it cannot reach past its project.
//
// A confined run writes only to its working tree, that tree's git data, the
// temporary folder, and caches that start as the owner's and keep its changes to
// themselves. The rest is read-only. Credentials, Runboard's data, and the
// owner's sockets and processes are hidden. Each working tree has a localhost of
// its own that lasts between runs. The network is reached only through a proxy
// that asks a callback, and single commands can be let out through another.
// Nothing is confined before a self-test has passed, and nothing falls back to running free.
//
// The limits:
//   - Secrets are hidden by place and by name (packages layout and signin), so one in an unusual place can be read.
//   - Runs in one working tree trust each other: one can use the proxy or the
//     owner's port that another was given, for as long as that other lives.
//   - A run sees and can signal the processes of earlier runs, but cannot list
//     their open files, so lsof does not name who holds a port.
//   - The temporary folder is shared, also between working trees. A socket that
//     the owner opens while a run lives is hidden within half a second. One that
//     a container or another tree's run made is not hidden, nor is the kernel's keyring.
//   - Nothing limits memory, processor time or disk space.
//   - A command that is let out runs with all the owner's rights, and may itself run the project's hooks or scripts.
//
// Linux needs bubblewrap 0.8, nsenter and kernel 5.12. macOS uses Seatbelt, has
// further limits (see seatbelt_darwin.go), and has not been tried. Windows has no sandbox.
package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"runboard/backend/internal/netproxy"
	"runboard/backend/internal/sandbox/gitguard"
	"runboard/backend/internal/sandbox/holder"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/internal/sandbox/wayout"
	"runboard/backend/proc"
)

// MainIfAsked becomes one of the sandbox's helpers, and never returns, if the process was started as one.
// Every program and test binary that makes a Sandbox must call it first.
func MainIfAsked() {
	if len(os.Args) < 2 {
		return
	}
	switch os.Args[1] {
	case holder.Arg:
		os.Exit(holder.Main())
	case wayout.Arg:
		os.Exit(wayout.Main())
	case probeArg:
		os.Exit(probe(os.Args[2:]))
	}
}

// Options are what a Sandbox needs from the app. Callbacks are called from many
// goroutines at once, with no lock held. One that is nil refuses, or tells nobody.
type Options struct {
	// DataDir is Runboard's data folder. Runs cannot see it, and the sandbox keeps its own files in it.
	DataDir    string
	Supervisor *proc.Supervisor

	// Connect decides a connection, which waits meanwhile. It allows it by returning nil.
	// It is called for every connection, and once more, with Private set, if the host leads to a private address.
	Connect func(ctx context.Context, runID string, request netproxy.Request) error

	// Exits are the programs whose calls reach Leave. If words are given for one, only a call
	// with such a word among its arguments does: with {"git": {"push"}}, "git status" stays cheap.
	Exits map[string][]string
	// Leave answers such a call with Inside, Refuse or call.RunOutside. ctx ends if the caller does.
	Leave func(ctx context.Context, call *Call) Answer

	// Listening gets all of a tree's listening ports, in order, each time that they change.
	Listening func(tree string, ports []Port)
	// Planted hears of git settings and hooks that a run seems to have planted.
	Planted func(tree string, finding gitguard.Finding)

	// IdleTime is how long a tree's sandbox lasts once nothing runs in it. Zero means five minutes.
	IdleTime time.Duration
	// Resolve and Dial stand in for the proxy's network in tests.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, address string) (net.Conn, error)
}

// Sandbox confines the runs of one app. It is safe for concurrent use.
type Sandbox struct {
	options Options
	// helper is this program, as runs can start it.
	helper string

	checking sync.Mutex
	status   *Status

	mu     sync.Mutex
	trees  map[string]*tree
	closed bool
}

// New starts nothing, and so costs nothing while no project uses the sandbox. The data folder must exist.
func New(options Options) *Sandbox {
	if options.IdleTime == 0 {
		options.IdleTime = 5 * time.Minute
	}
	options.DataDir = layout.Real(options.DataDir)
	helper, _ := os.Executable() // The self-test fails if there is none.
	return &Sandbox{options: options, helper: layout.Real(helper), trees: map[string]*tree{}}
}

// Close ends every tree's sandbox, and by force whatever still runs there. Stop the runs
// before, so that they end politely. Close the Supervisor after, since the last sweep runs git.
func (s *Sandbox) Close() {
	s.mu.Lock()
	s.closed = true
	trees := slices.Collect(maps.Values(s.trees))
	s.mu.Unlock()
	for _, t := range trees {
		t.close()
	}
}

// Sweep disarms at once whatever a run has planted in a tree's git data. That also happens
// by itself, in time. Call this before running git with gitrun.OwnersFilters or more in a tree that has had runs.
func (s *Sandbox) Sweep(tree string) {
	if t := s.find(layout.Real(tree)); t != nil {
		t.sweep()
	}
}

// Forget ends a tree's sandbox and deletes its caches. Call it with the tree's
// real path when a worktree is removed, or the sandbox is turned off.
func (s *Sandbox) Forget(tree string) error {
	if t := s.find(tree); t != nil {
		t.close()
	}
	dir := s.folderFor(tree)
	// Go's module cache and an overlay's work folder are made without the right to delete from them.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

func (s *Sandbox) folderFor(tree string) string {
	sum := sha256.Sum256([]byte(tree))
	return filepath.Join(s.options.DataDir, "sandbox", fmt.Sprintf("%x", sum[:8]))
}

func (s *Sandbox) find(path string) *tree {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trees[path]
}

// errEnded means that a tree's sandbox ended just now, and a new one will do.
var errEnded = errors.New("the sandbox has ended")

func (s *Sandbox) treeAt(path string) (*tree, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, proc.ErrClosed
	}
	if s.trees[path] == nil {
		s.trees[path] = newTree(s, path)
	}
	return s.trees[path], nil
}
