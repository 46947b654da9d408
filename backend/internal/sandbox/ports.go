package sandbox

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"syscall"

	"runboard/backend/internal/netproxy"
)

// Port is a server that listens inside a tree's sandbox.
type Port struct {
	// Inside is the number that runs use.
	Inside int
	// Owner is where it answers on the owner's localhost: the same number, if that was free. It is 0 if forwarding failed.
	Owner int
}

// loopbacks are both meanings of "localhost".
var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// forward carries the owner's connections to a server inside.
type forward struct {
	Port
	to   netip.AddrPort
	stop context.CancelFunc
}

// forwardPorts brings the forwards in line with the servers inside, and lists them.
func (t *tree) forwardPorts() (ports []Port) {
	t.mu.Lock()
	defer t.unlock()
	if !t.isOpen() || !t.suspect && len(t.forwards) == 0 {
		return nil
	}
	servers, _ := t.cell.listening(t.labels()) // If the cell has ended, so have its servers.
	for port, known := range t.forwards {
		if !slices.Contains(servers, known.to) {
			known.stop()
			delete(t.forwards, port)
		}
	}
	for _, server := range servers {
		port := int(server.Port())
		isOurs := isProxyPort(port) || t.letIn[port] != nil && len(t.letIn[port].listeners) > 0
		if t.forwards[port] == nil && !isOurs {
			t.forwards[port] = t.forwardTo(server)
		}
	}
	for _, port := range slices.Sorted(maps.Keys(t.forwards)) {
		ports = append(ports, t.forwards[port].Port)
	}
	return ports
}

func (t *tree) forwardTo(server netip.AddrPort) *forward {
	ctx, cancel := context.WithCancel(t.ctx)
	port, dial := int(server.Port()), t.cell.dialer()
	if dial == nil {
		return &forward{Port: Port{Inside: port, Owner: port}, to: server, stop: cancel}
	}
	listeners := listenForOwner(port)
	if listeners == nil {
		listeners = listenForOwner(0)
	}
	// The number must be free at once, for a server that was only restarted.
	made := &forward{Port: Port{Inside: port}, to: server, stop: func() { cancel(); closeAll(listeners) }}
	for _, listener := range listeners {
		made.Owner = listener.Addr().(*net.TCPAddr).Port
		go relay(ctx, listener, func() (net.Conn, error) { return dial(server) })
	}
	return made
}

// forwardsTo reports whether a port of the owner's localhost leads to a server in some tree.
func (s *Sandbox) forwardsTo(port int) bool {
	s.mu.Lock()
	trees := slices.Collect(maps.Values(s.trees))
	s.mu.Unlock()
	return slices.ContainsFunc(trees, func(t *tree) bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return slices.ContainsFunc(slices.Collect(maps.Values(t.forwards)), func(f *forward) bool { return f.Owner == port })
	})
}

// listenForOwner takes a port on both of the owner's loopback addresses, since a browser may try either. It gives nil if the port is taken.
func listenForOwner(port int) []net.Listener {
	first, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil
	}
	second, err := net.Listen("tcp6", "[::1]:"+strconv.Itoa(first.Addr().(*net.TCPAddr).Port))
	switch {
	case err == nil:
		return []net.Listener{first, second}
	case errors.Is(err, syscall.EADDRINUSE) && port != 0:
		_ = first.Close()
		return nil
	}
	return []net.Listener{first} // This machine has no IPv6.
}

// opening lets a port of the owner's into the tree, for as long as runs that were granted it live.
type opening struct {
	runs      int
	listeners []net.Listener
	stop      context.CancelFunc
}

// letPortsIn needs t.mu.
func (t *tree) letPortsIn(ports []int) {
	for _, port := range ports {
		if t.letIn[port] == nil {
			ctx, cancel := context.WithCancel(t.ctx)
			t.letIn[port] = &opening{listeners: t.cell.intercept(port), stop: cancel}
			for _, listener := range t.letIn[port].listeners {
				go relay(ctx, listener, func() (net.Conn, error) { return net.Dial("tcp", "localhost:"+strconv.Itoa(port)) })
			}
			// A forward that outlived its server would lead the connection back inside, round and round.
			if stale := t.forwards[port]; stale != nil && len(t.letIn[port].listeners) > 0 {
				stale.stop()
				delete(t.forwards, port)
			}
		}
		t.letIn[port].runs++
	}
}

// shutPortsOut needs t.mu.
func (t *tree) shutPortsOut(ports []int) {
	for _, port := range ports {
		open := t.letIn[port]
		open.runs--
		if open.runs == 0 {
			open.stop()
			closeAll(open.listeners)
			delete(t.letIn, port)
		}
	}
}

func relay(ctx context.Context, listener net.Listener, dial func() (net.Conn, error)) {
	serve(ctx, listener, func(client net.Conn) {
		server, err := dial()
		if err != nil {
			_ = client.Close()
			return
		}
		netproxy.Join(ctx, client, server)
	})
}

func closeAll(listeners []net.Listener) {
	for _, listener := range listeners {
		_ = listener.Close()
	}
}

// Each run's proxy has a port of its own, which is how it knows who asks. Linux hands out none of these by itself.
const firstProxyPort, proxyPorts = 62000, 1000

func isProxyPort(port int) bool { return port >= firstProxyPort && port < firstProxyPort+proxyPorts }

// lowestFreePort keeps the proxy's address the same from run to run, so that builds which depend on their environment stay cached.
func lowestFreePort(listen func(netip.AddrPort) (net.Listener, error)) (listener net.Listener, err error) {
	for port := firstProxyPort; isProxyPort(port); port++ {
		listener, err = listen(netip.AddrPortFrom(loopbacks[0], uint16(port)))
		if !errors.Is(err, syscall.EADDRINUSE) {
			break
		}
	}
	return listener, err
}
