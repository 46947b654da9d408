package peer

import (
	"encoding/binary"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

const tcpEstablished = 1

// The structures of linux/inet_diag.h.
type (
	diagID struct {
		SourcePort, DestinationPort [2]byte
		Source, Destination         [16]byte
		Interface                   uint32
		Cookie                      [2]uint32
	}
	diagRequest struct {
		Header           unix.NlMsghdr
		Family, Protocol uint8
		_                [2]byte
		States           uint32
		ID               diagID
	}
	diagReply struct {
		Header        unix.NlMsghdr
		Family, State uint8
		_             [2]byte
		ID            diagID
		_             [3]uint32
		UID, Inode    uint32
	}
)

func tcpPeer(client, server netip.AddrPort) *Peer {
	socket, ok := askKernel(client, server)
	// A socket that its owner has closed reads uid 0 and inode 0, and the kernel
	// offers a listener on the same port when it finds no connection.
	if !ok || socket.State != tcpEstablished || socket.Inode == 0 ||
		socket.endpoint(socket.ID.Source, socket.ID.SourcePort) != client ||
		socket.endpoint(socket.ID.Destination, socket.ID.DestinationPort) != server {
		return &Peer{}
	}
	return searched(int(socket.UID) == os.Geteuid(), func() int { return holderOf(socket.Inode) })
}

// askKernel looks up the client's end of the connection through sock_diag.
func askKernel(client, server netip.AddrPort) (reply diagReply, ok bool) {
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: 1 << tcpEstablished}
	if client.Addr().Is4() {
		request.Family = unix.AF_INET
	}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	request.ID.Cookie = [2]uint32{^uint32(0), ^uint32(0)} // any
	binary.BigEndian.PutUint16(request.ID.SourcePort[:], client.Port())
	binary.BigEndian.PutUint16(request.ID.DestinationPort[:], server.Port())
	copy(request.ID.Source[:], client.Addr().AsSlice())
	copy(request.ID.Destination[:], server.Addr().AsSlice())
	message, err := binary.Append(nil, binary.NativeEndian, request)
	if err != nil {
		return reply, false
	}

	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return reply, false
	}
	defer unix.Close(fd)
	if unix.Sendto(fd, message, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}) != nil {
		return reply, false
	}
	var answer [512]byte
	n, from, err := unix.Recvfrom(fd, answer[:], unix.MSG_DONTWAIT) // the kernel answers within the send
	if sender, ok := from.(*unix.SockaddrNetlink); err != nil || !ok || sender.Pid != 0 {
		return reply, false
	}
	_, err = binary.Decode(answer[:n], binary.NativeEndian, &reply)
	return reply, err == nil && reply.Header.Type == unix.SOCK_DIAG_BY_FAMILY
}

func (r *diagReply) endpoint(address [16]byte, port [2]byte) netip.AddrPort {
	addr := netip.AddrFrom16(address)
	if r.Family == unix.AF_INET {
		addr = netip.AddrFrom4([4]byte(address[:4]))
	}
	return endpoint(addr, binary.BigEndian.Uint16(port[:]))
}

func unixPeer(fd uintptr) *Peer {
	caller, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return &Peer{}
	}
	return known(int(caller.Uid) == os.Geteuid(), int(caller.Pid))
}
