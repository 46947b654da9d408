package sandbox

import (
	"errors"
	"math"
	"net"
	"net/netip"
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

func (n *namespaces) wrap(l launch) (proc.Spec, error) {
	argv := []string{
		"nsenter", "--target", strconv.Itoa(n.holder.PID()), "--user", "--mount", "--net", "--pid", "--ipc", "--preserve-credentials", "--no-fork", "--",
		// Reading no further arguments from the held pipe makes bubblewrap wait until the Supervisor has marked it.
		n.bwrap, "--args", "3", "--unshare-user", "--cap-drop", "ALL", "--dev-bind", holder.Root, "/",
	}
	for _, folder := range l.folders {
		argv = append(argv, "--bind", folder, folder)
		// That brings the real folder in whole, so what the view has below it goes back on top.
		below := slices.DeleteFunc(slices.Clone(l.run.rules), func(rule layout.Rule) bool { return rule.Path == folder || !layout.Within(folder, rule.Path) })
		for i, rule := range below {
			if below[:i].At(rule.Path).Kind == 0 {
				argv = append(argv, "--dev-bind-try", holder.Root+rule.Path, rule.Path)
			}
		}
	}
	for _, path := range l.run.offeredFiles() {
		argv = append(argv, "--ro-bind-try", path, path)
	}
	// Chromium does not start unless it can write to its settings folder.
	env := layout.Env(l.Env).With("XDG_RUNTIME_DIR="+runtimeDir, "CHROME_CONFIG_HOME="+runtimeDir)
	// nsenter and bubblewrap are not yet confined, so nothing that could make them load a run's code may reach them.
	var late []string
	env = slices.DeleteFunc(env, func(entry string) bool {
		loadsCode := strings.HasPrefix(entry, "LD_") || strings.HasPrefix(entry, "GCONV_PATH=")
		if loadsCode {
			late = append(late, entry)
		}
		return loadsCode
	})
	for _, assignment := range append(late, l.run.request.Assignments...) {
		name, value, _ := strings.Cut(assignment, "=")
		argv = append(argv, "--setenv", name, value)
	}
	spec := l.Spec
	spec.Path, spec.Env, spec.Held = n.nsenter, env, true
	spec.Argv = slices.Concat(argv, []string{"--chdir", l.Dir, "--"}, l.Argv)
	return spec, nil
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
