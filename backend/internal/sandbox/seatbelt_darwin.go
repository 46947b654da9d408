package sandbox

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/internal/sandbox/capture"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/proc"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// seatbelt confines a run on macOS. It has not been tried there.
//
// Seatbelt refuses access but cannot rearrange anything, which makes for these
// differences from Linux. All trees share the owner's localhost, and a run is
// refused the ports and sockets on which the owner's own processes listened when
// it started. A cache is a clone, made once, and only for tools that a variable
// can point to it. The owner's processes cannot be signalled or inspected. A
// token in a repository's own git config stays readable.
type seatbelt struct {
	tree *tree
	// calls is a short folder for the way out's socket, whose path may have only 104 bytes.
	calls string
	// caches point the tools to their clones.
	caches []string
}

func openSeatbelt(t *tree) (cell, error) {
	calls, err := os.MkdirTemp("/tmp", "runboard-")
	if err != nil {
		return nil, err
	}
	s := &seatbelt{tree: t, calls: layout.Real(calls)}
	for _, rule := range t.base {
		if rule.Kind != layout.Cache || rule.Variable == "" {
			continue
		}
		clone := filepath.Join(s.cacheFolder(), rule.Variable)
		if layout.Real(clone) == "" {
			s.cloneCache(rule.Path, clone)
		}
		s.caches = append(s.caches, rule.Variable+"="+clone)
	}
	return s, nil
}

func (s *seatbelt) cacheFolder() string { return filepath.Join(s.tree.dir, "caches") }

// cloneCache shares the files' blocks, so it takes no space. Where that fails, the cache starts cold.
func (s *seatbelt) cloneCache(cache, clone string) {
	_ = os.MkdirAll(clone, 0o700)
	_, _ = s.output("/bin/cp", "-cRp", cache+"/.", clone)
	// The copies of credentials must go, such as Cargo's.
	for _, rule := range s.tree.secrets() {
		if layout.Within(cache, rule.Path) {
			_ = os.RemoveAll(clone + strings.TrimPrefix(rule.Path, cache))
		}
	}
}

func (s *seatbelt) output(argv ...string) (string, error) {
	return capture.Output(context.Background(), s.tree.sandbox.options.Supervisor, proc.Spec{Path: argv[0], Argv: argv, Dir: "/", Env: []string{}})
}

// openSockets lists the addresses that lsof selects, apart for the runs with these labels and for the owner.
func (s *seatbelt) openSockets(labels []string, selection ...string) (inside, owners []string) {
	// lsof also fails when it finds nothing.
	listing, _ := s.output(append([]string{"/usr/sbin/lsof", "-nPw", "-Fpn"}, selection...)...)
	isInside := false
	for line := range strings.Lines(listing) {
		field, value := line[0], strings.TrimSpace(line[1:])
		switch {
		case field == 'p':
			pid, _ := strconv.Atoi(value)
			label, isOurs := s.tree.sandbox.options.Supervisor.Owns(pid)
			isInside = isOurs && slices.Contains(labels, label)
		case field == 'n' && isInside:
			inside = append(inside, value)
		case field == 'n':
			owners = append(owners, value)
		}
	}
	return inside, owners
}

func portsOf(addresses []string) (ports []int) {
	for _, address := range addresses {
		if port, err := strconv.Atoi(address[strings.LastIndexByte(address, ':')+1:]); err == nil {
			ports = append(ports, port)
		}
	}
	return ports
}

// settingsVariables point a tool to the copy of its settings that has no credentials.
var settingsVariables = map[string]string{".npmrc": "NPM_CONFIG_USERCONFIG", ".gitconfig": "GIT_CONFIG_GLOBAL", "pip.conf": "PIP_CONFIG_FILE"}

func (s *seatbelt) start(run *Run, spec proc.Spec) (*proc.Process, error) {
	if err := run.settle(); err != nil {
		return nil, err
	}
	labels := s.tree.labels()
	_, ports := s.openSockets(labels, "-iTCP", "-sTCP:LISTEN")
	_, sockets := s.openSockets(labels, "-U")
	granted := append([]int{run.proxyPort}, run.request.Ports...)
	p := profile{
		closedPorts: slices.DeleteFunc(portsOf(ports), func(port int) bool { return slices.Contains(granted, port) }),
		callSocket:  filepath.Join(s.calls, "calls"),
	}
	env := layout.Env(spec.Env).With(s.caches...)
	extra := slices.Concat(layout.Existing(layout.Writable, append(run.folders, s.cacheFolder())...), layout.Existing(layout.Hidden, sockets...))
	var err error
	for _, rule := range run.rules {
		variable := settingsVariables[filepath.Base(rule.Path)]
		switch {
		case rule.Kind != layout.Redacted:
		case slices.Contains(run.offeredFiles(), rule.Path) || layout.Within(s.tree.guard.Data, rule.Path):
			rule.Kind = layout.ReadOnly
		case variable != "":
			redacted := filepath.Join(s.tree.dir, variable)
			err = errors.Join(err, os.WriteFile(redacted, []byte(rule.Content), 0o600))
			env, extra = env.With(variable+"="+redacted), append(extra, layout.Rule{Kind: layout.Shown, Path: redacted})
		}
		extra = append(extra, rule)
	}
	p.rules = layout.New(extra, layout.Existing(layout.ReadOnly, s.calls)).WithPins()
	if err != nil {
		return nil, err
	}
	spec.Path, spec.Env = sandboxExec, env
	// sandbox-exec becomes env, and env becomes the program, so no process stands between it and the Supervisor.
	spec.Argv = slices.Concat(p.arguments(), []string{"/usr/bin/env", "--"}, run.request.Assignments, spec.Argv)
	return s.tree.sandbox.options.Supervisor.Start(spec)
}

func (s *seatbelt) enforce(rules layout.Layout) (layout.Layout, error) { return rules, nil }

func (s *seatbelt) listenForProxy() (net.Listener, error) {
	return lowestFreePort(func(address netip.AddrPort) (net.Listener, error) { return net.Listen("tcp", address.String()) })
}

func (s *seatbelt) listenForCalls() (net.Listener, error) {
	return net.Listen("unix", filepath.Join(s.calls, "calls"))
}

func (s *seatbelt) listening(labels []string) (servers []netip.AddrPort, err error) {
	inside, _ := s.openSockets(labels, "-iTCP", "-sTCP:LISTEN")
	for _, port := range portsOf(inside) {
		servers = append(servers, netip.AddrPortFrom(loopbacks[0], uint16(port)))
	}
	return servers, nil
}

func (s *seatbelt) intercept(int) []net.Listener                   { return nil }
func (s *seatbelt) dialer() func(netip.AddrPort) (net.Conn, error) { return nil }
func (s *seatbelt) busy(bool) (bool, error)                        { return false, nil }
func (s *seatbelt) gitChanges() <-chan struct{}                    { return nil }
func (s *seatbelt) close()                                         { _ = os.RemoveAll(s.calls) }
