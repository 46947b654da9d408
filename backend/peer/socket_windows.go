package peer

import (
	"net/netip"
	"unsafe"

	"github.com/shirou/gopsutil/v4/net"
	"golang.org/x/sys/windows"
)

const getPeerPID = 0x58000100 // SIO_AF_UNIX_GETPEERPID

func tcpPeer(client, server netip.AddrPort) *Peer {
	connections, _ := net.Connections("tcp")
	for _, c := range connections {
		if c.Status == "ESTABLISHED" && is(c.Laddr, client) && is(c.Raddr, server) {
			return ofProcess(uint32(c.Pid))
		}
	}
	return &Peer{}
}

func is(listed net.Addr, want netip.AddrPort) bool {
	addr, err := netip.ParseAddr(listed.IP)
	return err == nil && endpoint(addr, uint16(listed.Port)) == want
}

func unixPeer(fd uintptr) *Peer {
	var pid, size uint32
	err := windows.WSAIoctl(windows.Handle(fd), getPeerPID, nil, 0,
		(*byte)(unsafe.Pointer(&pid)), uint32(unsafe.Sizeof(pid)), &size, nil, 0)
	if err != nil {
		return &Peer{}
	}
	return ofProcess(pid)
}

func ofProcess(pid uint32) *Peer { return known(runsAsUs(pid), int(pid)) }

func runsAsUs(pid uint32) bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer token.Close()
	theirs, err := token.GetTokenUser()
	if err != nil {
		return false
	}
	ours, err := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && ours.User.Sid.Equals(theirs.User.Sid)
}
