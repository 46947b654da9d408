package peer

import (
	"context"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tcpPeer asks lsof, the one stable interface to other processes' sockets without cgo.
func tcpPeer(client, server netip.AddrPort) *Peer {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// Its exit code also reports processes that it could not read, so only the listing counts.
	listing, _ := exec.CommandContext(ctx, "/usr/sbin/lsof", "-nPw", "-Fpun",
		"-iTCP:"+strconv.Itoa(int(client.Port())), "-sTCP:ESTABLISHED").Output()
	pid, uid := 0, ""
	for line := range strings.FieldsSeq(string(listing)) {
		switch value := line[1:]; line[0] {
		case 'p':
			pid, _ = strconv.Atoi(value)
			uid = ""
		case 'u':
			uid = value
		case 'n':
			if value == client.String()+"->"+server.String() {
				return known(uid == strconv.Itoa(os.Geteuid()), pid)
			}
		}
	}
	return &Peer{}
}

func unixPeer(fd uintptr) *Peer {
	caller, err := unix.GetsockoptXucred(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return &Peer{}
	}
	pid, _ := unix.GetsockoptInt(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return known(int(caller.Uid) == os.Geteuid(), pid)
}
