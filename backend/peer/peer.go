// Package peer asks the operating system who is at the other end of a local
// connection. Whatever it cannot learn for certain it reports as unknown, and an
// unknown caller is never the same user.
package peer

import (
	"net"
	"net/netip"
	"sync"
	"syscall"

	"runboard/backend/internal/proctable"
)

// Peer is the process behind one connection. A nil Peer is an unknown one.
type Peer struct {
	sameUser bool
	pid      func() int
}

// OfTCP identifies the caller on an accepted loopback connection. Call it once,
// early: a caller that has already closed its end is unknown.
func OfTCP(conn net.Conn) *Peer {
	server, client := addressOf(conn.LocalAddr()), addressOf(conn.RemoteAddr())
	if !server.Addr().IsLoopback() || !client.Addr().IsLoopback() {
		return &Peer{}
	}
	return tcpPeer(client, server)
}

// OfUnix identifies the caller on an accepted Unix socket.
func OfUnix(conn net.Conn) *Peer {
	peer := &Peer{}
	socket, ok := conn.(syscall.Conn)
	if !ok || conn.LocalAddr().Network() != "unix" {
		return peer
	}
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { peer = unixPeer(fd) })
	}
	return peer
}

// SameUser reports whether the system confirmed that the caller runs as the app's user.
func (p *Peer) SameUser() bool { return p != nil && p.sameUser }

// PID is the caller's process id, or 0. The first call may have to search for it.
func (p *Peer) PID() int {
	if p == nil || p.pid == nil {
		return 0
	}
	return p.pid()
}

// Cwd is the caller's working directory now, or empty.
func (p *Peer) Cwd() string {
	if pid := p.PID(); pid > 0 {
		return proctable.Cwd(pid)
	}
	return ""
}

// Name is the name of the caller's process, or empty.
func (p *Peer) Name() string {
	if pid := p.PID(); pid > 0 {
		return proctable.Name(pid)
	}
	return ""
}

// Alive reports whether a process with this id is running.
func Alive(pid int) bool { return pid > 0 && proctable.Alive(pid) }

func known(sameUser bool, pid int) *Peer {
	return searched(sameUser, func() int { return pid })
}

func searched(sameUser bool, findPID func() int) *Peer {
	return &Peer{sameUser: sameUser, pid: sync.OnceValue(findPID)}
}

func addressOf(addr net.Addr) netip.AddrPort {
	tcp, ok := addr.(*net.TCPAddr)
	if !ok {
		return netip.AddrPort{}
	}
	return endpoint(tcp.AddrPort().Addr(), tcp.AddrPort().Port())
}

// endpoint spells an IPv4 address one way, whichever kind of socket reported it.
func endpoint(addr netip.Addr, port uint16) netip.AddrPort {
	return netip.AddrPortFrom(addr.Unmap().WithZone(""), port)
}
