// Package loopback listens on this machine alone, and keeps web pages away from what listens there.
package loopback

import (
	"context"
	"errors"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"runboard/backend/api"
	"runboard/backend/peer"
)

// wsaAddrInUse is Windows's own number for EADDRINUSE.
const wsaAddrInUse = syscall.Errno(10048)

// Listen takes host:port, :port or a bare port. A taken port is an api.CodeConflict.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, api.Errorf(api.CodeInvalid, "%q is not an address. Write it as 127.0.0.1:8765.", address)
	}
	if !IsHost(host) {
		return nil, api.Errorf(api.CodeInvalid, "Runboard listens on loopback only, and %s is not. Use 127.0.0.1, and `ssh -L` from other machines.", host)
	}
	address = net.JoinHostPort(host, port)
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, wsaAddrInUse) {
		return nil, api.Errorf(api.CodeConflict, "The address %s is already in use by another program.", address)
	} else if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "Runboard cannot listen on %s: %w.", address, err)
	}
	return listener, nil
}

// IsHost reports whether a name or an address is this machine's loopback.
func IsHost(host string) bool {
	ip, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Refuse says why a request may come from a web page, or gives status 0. The
// port in Host is not checked, since a forwarded port may differ from ours.
func Refuse(r *http.Request) (status int, reason string) {
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = r.Host
	}
	if !IsHost(host) {
		return http.StatusForbidden, "The Host header must name this machine's loopback address."
	}
	for _, origin := range r.Header.Values("Origin") {
		if origin != "http://"+r.Host {
			return http.StatusForbidden, "Requests from other web origins are refused."
		}
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); r.Method == http.MethodPost && kind != "application/json" {
		return http.StatusUnsupportedMediaType, "A POST must have Content-Type: application/json."
	}
	return 0, ""
}

type peerKey struct{}

// NewServer makes a server whose handlers can ask for the Peer.
func NewServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 10 * time.Minute, MaxHeaderBytes: 64 << 10,
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			identify := peer.OfTCP
			if _, ok := conn.(*net.UnixConn); ok {
				identify = peer.OfUnix
			}
			return context.WithValue(ctx, peerKey{}, sync.OnceValue(func() *peer.Peer { return identify(conn) }))
		},
	}
}

// Peer is the process behind a request. It is looked up once per connection.
func Peer(ctx context.Context) *peer.Peer {
	if identify, ok := ctx.Value(peerKey{}).(func() *peer.Peer); ok {
		return identify()
	}
	return nil
}
