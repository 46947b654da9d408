package holder

import (
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"runboard/backend/internal/sandbox/layout"
)

// socket makes a socket in the holder's network.
func (h *Holder) socket(family, kind, protocol int) (*os.File, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, err := h.ask(request{Socket: &[3]int{family, kind, protocol}}); err != nil {
		return nil, err
	}
	control := make([]byte, unix.CmsgSpace(4))
	// The descriptor was sent before the answer, so this does not wait.
	_, size, _, _, err := unix.Recvmsg(int(h.handover.Fd()), make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return nil, err
	}
	messages, _ := unix.ParseSocketControlMessage(control[:size])
	if len(messages) != 1 {
		return nil, unix.EMFILE // The kernel drops a descriptor for which we have no room.
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptors[0]), "sandbox socket"), nil
}

func socketAddress(address netip.AddrPort) (family int, _ unix.Sockaddr) {
	if address.Addr().Is4() {
		return unix.AF_INET, &unix.SockaddrInet4{Addr: address.Addr().As4(), Port: int(address.Port())}
	}
	return unix.AF_INET6, &unix.SockaddrInet6{Addr: address.Addr().As16(), Port: int(address.Port())}
}

// Listen accepts the TCP connections that runs make to an address of their localhost.
func (h *Holder) Listen(address netip.AddrPort) (net.Listener, error) {
	return h.listen(socketAddress(address))
}

// ListenUnix does the same for an abstract socket, whose name starts with "@".
func (h *Holder) ListenUnix(name string) (net.Listener, error) {
	return h.listen(unix.AF_UNIX, &unix.SockaddrUnix{Name: name})
}

func (h *Holder) listen(family int, address unix.Sockaddr) (net.Listener, error) {
	socket, err := h.socket(family, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	descriptor := int(socket.Fd())
	_ = unix.SetsockoptInt(descriptor, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	if err := unix.Bind(descriptor, address); err != nil {
		return nil, err
	}
	if err := unix.Listen(descriptor, unix.SOMAXCONN); err != nil {
		return nil, err
	}
	return net.FileListener(socket)
}

// Dial connects to a server inside.
func (h *Holder) Dial(address netip.AddrPort) (net.Conn, error) {
	family, target := socketAddress(address)
	socket, err := h.socket(family, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	// The connection completes in the background. If it fails, the first read or write says so.
	if err := unix.Connect(int(socket.Fd()), target); err != nil && !errors.Is(err, unix.EINPROGRESS) {
		return nil, err
	}
	return net.FileConn(socket)
}

// The kernel's inet_diag_req_v2 and inet_diag_msg, as far as they are used here.
const (
	diagRequestSize = unix.SizeofNlMsghdr + 56
	diagPortAt      = 4
	diagAddressAt   = 8
	stateListening  = 10
)

// Listening gives an address at which each listening TCP socket inside can be reached.
// It asks the kernel for the listeners alone, which is hundreds of times quicker than reading /proc/net/tcp.
func (h *Holder) Listening() (addresses []netip.AddrPort, err error) {
	socket, err := h.socket(unix.AF_NETLINK, unix.SOCK_DGRAM, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	buffer := make([]byte, 32<<10)
	for _, loopback := range []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()} {
		family, _ := socketAddress(netip.AddrPortFrom(loopback, 0))
		query := make([]byte, diagRequestSize)
		binary.NativeEndian.PutUint32(query, diagRequestSize)
		binary.NativeEndian.PutUint16(query[4:], unix.SOCK_DIAG_BY_FAMILY)
		binary.NativeEndian.PutUint16(query[6:], unix.NLM_F_REQUEST|unix.NLM_F_DUMP)
		query[unix.SizeofNlMsghdr], query[unix.SizeofNlMsghdr+1] = byte(family), unix.IPPROTO_TCP
		binary.NativeEndian.PutUint32(query[unix.SizeofNlMsghdr+4:], 1<<stateListening)
		if _, err := socket.Write(query); err != nil {
			return nil, err
		}
		for done := false; !done; {
			size, err := socket.Read(buffer)
			if err != nil {
				return nil, err
			}
			messages, _ := syscall.ParseNetlinkMessage(buffer[:size])
			for _, message := range messages {
				if message.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
					done = true
					break
				}
				address, _ := netip.AddrFromSlice(message.Data[diagAddressAt:][:loopback.BitLen()/8])
				if address.IsUnspecified() {
					address = loopback
				}
				addresses = append(addresses, netip.AddrPortFrom(address.Unmap(), binary.BigEndian.Uint16(message.Data[diagPortAt:])))
			}
		}
	}
	return addresses, nil
}

// OwnersSockets hides the socket files that are bound in the app's own network.
// A read-only mount does not stop a connection to one. Sockets that runs make
// belong to their holder's network, so they are not listed and keep working.
func OwnersSockets() (rules []layout.Rule, err error) {
	table, err := os.ReadFile("/proc/self/net/unix")
	seen := map[string]bool{}
	for line := range strings.Lines(string(table)) {
		_, path, hasPath := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		path = "/" + path
		if !hasPath || seen[path] || strings.HasPrefix(path, "/run/") {
			continue
		}
		seen[path] = true
		// ssh binds a shared connection under a name with a random ending, and then renames it.
		renamed := path[:max(strings.LastIndexByte(path, '.'), 0)]
		for _, candidate := range []string{path, renamed} {
			if info, err := os.Lstat(candidate); err == nil && info.Mode()&os.ModeSocket != 0 {
				rules = append(rules, layout.Existing(layout.Hidden, candidate)...)
			}
		}
	}
	return rules, err
}
