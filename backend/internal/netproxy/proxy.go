// Package netproxy is the HTTP proxy through which a confined run reaches the network.
//
// Every connection waits until a callback has allowed its host. A name is not
// even looked up before that, since a lookup can carry data too. If an allowed
// name leads to a private, loopback or metadata address, the callback is asked a
// second time. The connection then goes to the very addresses that were checked,
// so a name cannot change its meaning in between.
//
// The proxy does not look inside a connection: whatever an allowed host accepts
// can be sent to it. Where the owner has a proxy of their own, that proxy makes
// the last lookup, and ours can only check what the name means on this machine.
package netproxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

// Request is a connection that waits for a decision.
type Request struct {
	// Host is a name in lower case, or an IP address.
	Host string
	Port int
	// Private is set when Host is, or leads to, an address that is not on the
	// public internet. Allowing the host is then not enough: the owner must mean this too.
	Private netip.Addr
}

// Proxy holds the settings of a proxy. Only Decide is required.
type Proxy struct {
	// Decide allows a connection by returning nil. It may block, and its context
	// ends when the client gives up. The text of its error is shown to the client.
	Decide func(context.Context, Request) error
	// Upstream names the owner's own proxy for an address, or nil. See UpstreamFrom.
	Upstream func(*url.URL) (*url.URL, error)
	// Resolve and Dial stand in for the system's network.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, address string) (net.Conn, error)
}

// refusal is an error from Decide, as opposed to a failure of the network.
type refusal struct{ error }

var quiet = log.New(io.Discard, "", 0)

// Serve answers clients until ctx ends, and then closes the listener and every connection.
func (p Proxy) Serve(ctx context.Context, listener net.Listener) {
	server := &http.Server{
		Handler:     http.HandlerFunc(p.handle),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    quiet,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	_ = server.Serve(listener) // It ends only because the listener was closed.
}

func (p Proxy) handle(w http.ResponseWriter, r *http.Request) {
	target := *r.URL
	if r.Method == http.MethodConnect {
		target.Scheme = "https"
	}
	request, err := requestFor(&target)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	way, err := p.route(r.Context(), target.Scheme, request)
	switch {
	case err != nil:
		fail(w, request, err)
	case r.Method == http.MethodConnect:
		p.tunnel(w, r, way)
	default:
		p.forward(w, r, way)
	}
}

var hostName = lazyregexp.New(`^[a-z0-9_]([a-z0-9_.-]*[a-z0-9_])?$`)

// requestFor gives each host one spelling, which is safe to show to the owner.
func requestFor(target *url.URL) (Request, error) {
	port := target.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[target.Scheme]
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || target.Scheme != "http" && target.Scheme != "https" {
		return Request{}, errors.New("This is Runboard's proxy. It takes CONNECT, or a whole http:// address.")
	}
	request := Request{Host: strings.TrimSuffix(strings.ToLower(target.Hostname()), "."), Port: int(number)}
	address, err := netip.ParseAddr(request.Host)
	if err == nil && address.Zone() == "" {
		request.Host = address.Unmap().String()
	} else if len(request.Host) > 253 || !hostName.MatchString(request.Host) {
		return Request{}, fmt.Errorf("%q is not a host's name.", request.Host)
	}
	return request, nil
}

func fail(w http.ResponseWriter, request Request, err error) {
	if _, refused := errors.AsType[refusal](err); refused {
		http.Error(w, fmt.Sprintf("Runboard's sandbox blocked %s: %v", request.Host, err), http.StatusForbidden)
		return
	}
	http.Error(w, fmt.Sprintf("Runboard's proxy could not reach %s: %v", request.Host, err), http.StatusBadGateway)
}

func (p Proxy) tunnel(w http.ResponseWriter, r *http.Request, way route) {
	server, err := p.connect(r.Context(), way)
	if err != nil {
		fail(w, way.Request, err)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	// A client may have sent its first bytes without waiting for our answer.
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	_, _ = server.Write(early)
	_, _ = io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n")
	Join(r.Context(), client, server)
}

// forward passes on one plain HTTP request. Its Host header is the host that was allowed.
func (p Proxy) forward(w http.ResponseWriter, r *http.Request, way route) {
	transport := &http.Transport{DisableKeepAlives: true, DisableCompression: true}
	transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return p.connect(ctx, way) }
	if way.upstream != nil {
		// Many proxies refuse a tunnel to port 80, so they get the request itself.
		transport.Proxy = http.ProxyURL(way.upstream)
		transport.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) { return p.dial(ctx, address) }
	}
	forwarder := httputil.ReverseProxy{
		Rewrite:       func(request *httputil.ProxyRequest) { request.Out.URL.RawQuery = request.In.URL.RawQuery },
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      quiet,
		ErrorHandler:  func(w http.ResponseWriter, _ *http.Request, err error) { fail(w, way.Request, err) },
	}
	forwarder.ServeHTTP(w, r)
}

// Join copies between two connections until both directions or ctx have ended, and closes them.
func Join(ctx context.Context, a, b net.Conn) {
	closeBoth := func() { _, _ = a.Close(), b.Close() }
	defer closeBoth()
	defer context.AfterFunc(ctx, closeBoth)()
	pass := func(to, from net.Conn) {
		_, err := io.Copy(to, from)
		// One side may have finished sending and still expect an answer.
		half, canHalfClose := to.(interface{ CloseWrite() error })
		if err != nil || !canHalfClose || half.CloseWrite() != nil {
			closeBoth()
		}
	}
	done := make(chan struct{})
	go func() { defer close(done); pass(a, b) }()
	pass(b, a)
	<-done
}
