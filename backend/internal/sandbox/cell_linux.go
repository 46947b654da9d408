package sandbox

import (
	"errors"
	"math"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"

	"runboard/backend/internal/sandbox/holder"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/proc"
)

const (
	watchInterval = 400 * time.Millisecond
	runtimeDir    = "/run/sandbox"
)

// systemRules hide /run, which holds the sockets of the desktop and of daemons such as Docker.
var systemRules = []layout.Rule{{Kind: layout.Hidden, Path: "/run"}, {Kind: layout.Private, Path: runtimeDir}}

// systemPath is where the programs that start a run are looked for. They are not confined,
// and the owner's PATH may name a folder of some project, where a run could have put its own.
var systemPath = layout.Env{"PATH=/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin:/run/current-system/profile/bin"}

// namespaces confine a run on Linux. nsenter joins the holder's namespaces and
// becomes bubblewrap, whose child steps into the view and gives up all privileges. That
// child keeps the run's session and environment, so the Supervisor follows it like any other.
type namespaces struct {
	holder         *holder.Holder
	nsenter, bwrap string
	watcher        *fsnotify.Watcher
	changes        chan struct{}
}

func openCell(t *tree) (cell, error) {
	n := &namespaces{nsenter: systemPath.Find("nsenter"), bwrap: systemPath.Find("bwrap"), changes: make(chan struct{}, 1)}
	if n.nsenter == "" || n.bwrap == "" {
		return nil, errors.New("bwrap or nsenter is no longer installed")
	}
	// Files that the app inherited from whoever started it would otherwise be passed on to runs.
	err := unix.CloseRange(3, math.MaxInt32, unix.CLOSE_RANGE_CLOEXEC)
	if err != nil {
		return nil, err
	}
	n.holder, err = holder.Start(t.dir)
	if err != nil {
		return nil, err
	}
	n.watchGit(t.guard.Data)
	return n, nil
}

// watchGit shortens the moment for which a config that the owner replaced is
// writable. If the system has no watches to spare, the next tick covers it.
func (n *namespaces) watchGit(data string) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return
	}
	n.watcher = watcher
	_ = watcher.Add(data)
	go func() {
		for {
			select {
			case event, open := <-watcher.Events:
				if !open {
					return
				}
				if slices.Contains([]string{"config", "config.worktree", "commondir", "hooks"}, filepath.Base(event.Name)) && len(n.changes) == 0 {
					n.changes <- struct{}{}
				}
			case <-watcher.Errors:
			}
		}
	}()
}

func (n *namespaces) gitChanges() <-chan struct{} { return n.changes }

func (n *namespaces) enforce(rules layout.Layout) (layout.Layout, error) {
	sockets, err := holder.OwnersSockets()
	if err != nil {
		return nil, err
	}
	// When Runboard itself runs in a sandbox, the owner's runtime folder has the same path as ours.
	rules = slices.DeleteFunc(rules, func(rule layout.Rule) bool { return rule.Path == runtimeDir })
	rules = layout.New(rules, sockets, systemRules)
	return rules, translate(n.holder.Apply(rules))
}

func translate(err error) error {
	if errors.Is(err, holder.ErrEnded) {
		return errEnded
	}
	return err
}

// start lets bubblewrap wait for its mounts on a pipe. So the rules are worked out
// while it loads, and it starts no child before the Supervisor has marked it as the run's.
// If the pipe ends empty, bubblewrap finds no program to run.
func (n *namespaces) start(run *Run, spec proc.Spec) (*proc.Process, error) {
	// Chromium does not start unless it can write to its settings folder.
	env := layout.Env(spec.Env).With("XDG_RUNTIME_DIR="+runtimeDir, "CHROME_CONFIG_HOME="+runtimeDir)
	// nsenter and bubblewrap are not yet confined, so nothing that could make them load a run's code may reach them.
	var late []string
	spec.Env = slices.DeleteFunc(env, func(entry string) bool {
		loadsCode := strings.HasPrefix(entry, "LD_") || strings.HasPrefix(entry, "GCONV_PATH=")
		if loadsCode {
			late = append(late, entry)
		}
		return loadsCode
	})
	late = append(late, run.request.Assignments...)
	if strings.ContainsRune(strings.Join(late, ""), 0) {
		return nil, errors.New("a variable cannot hold a NUL character")
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	spec.Path, spec.ExtraFiles = n.nsenter, []*os.File{theirs}
	spec.Argv = append([]string{
		"nsenter", "--target", strconv.Itoa(n.holder.PID()), "--user", "--mount", "--net", "--pid", "--ipc", "--preserve-credentials", "--no-fork", "--",
		n.bwrap, "--unshare-user", "--cap-drop", "ALL", "--args", "3", "--chdir", spec.Dir, "--",
	}, spec.Argv...)
	process, err := run.tree.sandbox.options.Supervisor.Start(spec)
	_ = theirs.Close()
	if err != nil {
		return nil, err
	}
	if err := run.settle(); err != nil {
		process.Stop()
		return nil, err
	}
	arguments := mountsFor(run)
	for _, assignment := range late {
		name, value, _ := strings.Cut(assignment, "=")
		arguments = append(arguments, "--setenv", name, value)
	}
	_, _ = ours.WriteString(strings.Join(arguments, "\x00") + "\x00") // A launcher that has failed says why on stderr.
	return process, nil
}

// mountsFor gives bubblewrap the holder's view, and on top of it what this run alone was granted.
func mountsFor(run *Run) []string {
	arguments := []string{"--dev-bind", holder.Root, "/"}
	for _, folder := range run.folders {
		arguments = append(arguments, "--bind", folder, folder)
		// That brings the real folder in whole, so what the view has below it goes back on top.
		below := slices.DeleteFunc(slices.Clone(run.rules), func(rule layout.Rule) bool { return rule.Path == folder || !layout.Within(folder, rule.Path) })
		for i, rule := range below {
			if below[:i].At(rule.Path).Kind == 0 {
				arguments = append(arguments, "--dev-bind-try", holder.Root+rule.Path, rule.Path)
			}
		}
	}
	for _, path := range run.offeredFiles() {
		arguments = append(arguments, "--ro-bind-try", path, path)
	}
	return arguments
}

func (n *namespaces) listenForProxy() (net.Listener, error) {
	listener, err := lowestFreePort(n.holder.Listen)
	return listener, translate(err)
}

func (n *namespaces) listenForCalls() (net.Listener, error) {
	return n.holder.ListenUnix("@runboard-way-out")
}

func (n *namespaces) intercept(port int) (listeners []net.Listener) {
	if port < 1 || port > 65535 {
		return nil
	}
	for _, address := range loopbacks {
		listener, err := n.holder.Listen(netip.AddrPortFrom(address, uint16(port)))
		if err != nil {
			break // A server inside has the port, or this machine has no IPv6.
		}
		listeners = append(listeners, listener)
	}
	return listeners
}

func (n *namespaces) listening([]string) ([]netip.AddrPort, error) { return n.holder.Listening() }

func (n *namespaces) dialer() func(netip.AddrPort) (net.Conn, error) { return n.holder.Dial }

func (n *namespaces) busy(clear bool) (bool, error) {
	busy, err := n.holder.Busy(clear)
	return busy, translate(err)
}

func (n *namespaces) close() {
	n.holder.Close()
	if n.watcher != nil {
		_ = n.watcher.Close()
	}
}
