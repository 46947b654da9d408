package netproxy

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
)

// world stands in for the network. Whatever is dialled, the test's own server answers.
type world struct {
	Proxy

	mu     sync.Mutex
	events []string
}

func (w *world) log(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.events = append(w.events, fmt.Sprintf(format, args...))
}

// newWorld allows all but denied.example, and private addresses only for intranet.example. Names lead to resolved.
func newWorld(t *testing.T, resolved string, env ...string) *world {
	w := &world{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		w.log("%s", strings.TrimSpace(fmt.Sprintln(r.Method, r.Host, r.Header.Get("Proxy-Authorization"))))
	}))
	t.Cleanup(server.Close)
	w.Upstream = UpstreamFrom(env)
	w.Decide = func(_ context.Context, request Request) error {
		if request.Private.IsValid() {
			w.log("ask %s at %s", request.Host, request.Private)
		} else {
			w.log("ask %s", request.Host)
		}
		if request.Host == "denied.example" || request.Private.IsValid() && request.Host != "intranet.example" {
			return errors.New("no")
		}
		return nil
	}
	w.Resolve = func(context.Context, string) (addresses []netip.Addr, err error) {
		w.log("resolve")
		for address := range strings.FieldsSeq(resolved) {
			addresses = append(addresses, netip.MustParseAddr(address))
		}
		if addresses == nil {
			return nil, errors.New("no such host")
		}
		return addresses, nil
	}
	w.Dial = func(_ context.Context, address string) (net.Conn, error) {
		if strings.HasPrefix(address, "[2001:db8:") {
			return nil, errors.New("no route")
		}
		w.log("dial %s", address)
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	return w
}

func (w *world) send(t *testing.T, line string) net.Conn {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go w.Serve(t.Context(), listener)
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: other.example\r\n\r\n", line)
	return conn
}

// story sends a request, and through a tunnel another, and tells all that happened.
func (w *world) story(t *testing.T, line string) string {
	conn := w.send(t, line)
	reader := bufio.NewReader(conn)
	status, _ := reader.ReadString('\n')
	if strings.Contains(status, "established") {
		fmt.Fprint(conn, "HEAD / HTTP/1.0\r\nHost: tunnelled\r\n\r\n")
		_, _ = io.Copy(io.Discard, reader)
	}
	w.log("%.3s", strings.TrimPrefix(status, "HTTP/1.1 "))
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(w.events, ", ")
}

func TestAConnectionGoesOnlyWhereItWasAllowed(t *testing.T) {
	const public, owners = "203.0.113.7", "all_proxy=http://me:pw@proxy.example:3128"
	for _, c := range []struct{ line, resolved, env, want string }{
		{"CONNECT A.Example.:443", public, "", "ask a.example, resolve, dial 203.0.113.7:443, HEAD tunnelled, 200"},
		{"GET http://a.example/x", "2001:db8::1 " + public, "", "ask a.example, resolve, dial 203.0.113.7:80, GET a.example, 200"},
		{"CONNECT denied.example:443", public, "", "ask denied.example, 403"},
		{"CONNECT a.example:443", "", "", "ask a.example, resolve, 502"},
		{"CONNECT a.example:443", public + " 10.0.0.1", "", "ask a.example, resolve, ask a.example at 10.0.0.1, 403"},
		{"CONNECT intranet.example:443", "10.0.0.1 169.254.169.254", "", "ask intranet.example, resolve, ask intranet.example at 10.0.0.1, dial 10.0.0.1:443, HEAD tunnelled, 200"},
		{"GET http://[::ffff:127.0.0.1]:1/", "", "", "ask 127.0.0.1 at 127.0.0.1, 403"},
		{"GET /", "", "", "400"},
		{"GET ftp://a.example:21/", "", "", "400"},
		{"GET http://a<b>.example/", "", "", "400"},
		{"CONNECT a.example:443", "", owners, "ask a.example, resolve, dial proxy.example:3128, CONNECT a.example:443 Basic bWU6cHc=, HEAD tunnelled, 200"},
		{"GET http://a.example/", public, owners, "ask a.example, resolve, dial proxy.example:3128, GET a.example Basic bWU6cHc=, 200"},
		{"GET http://a.example/", public, owners + " NO_PROXY=.example", "ask a.example, resolve, dial 203.0.113.7:80, GET a.example, 200"},
		{"GET http://a.example/", "10.0.0.1", owners, "ask a.example, resolve, ask a.example at 10.0.0.1, 403"},
	} {
		if got := newWorld(t, c.resolved, strings.Fields(c.env)...).story(t, c.line); got != c.want {
			t.Errorf("%s with %q:\n got %s\nwant %s", c.line, c.env, got, c.want)
		}
	}
}

func TestEverySpellingOfAPrivateAddressIsKnown(t *testing.T) {
	for address := range strings.FieldsSeq(`127.0.0.2 0.0.0.0 0.1.2.3 10.1.1.1 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16
		224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00:ec2::254 ::ffff:10.0.0.1 64:ff9b::a9fe:a9fe 2002:7f00:1:: ::10.0.0.1`) {
		if !isPrivate(netip.MustParseAddr(address)) {
			t.Errorf("%s counts as public", address)
		}
	}
	for address := range strings.FieldsSeq("203.0.113.7 ::ffff:203.0.113.7 64:ff9b::cb00:7107 2001:db8::1") {
		if isPrivate(netip.MustParseAddr(address)) {
			t.Errorf("%s counts as private", address)
		}
	}
}

func TestAQuestionIsWithdrawnWhenTheClientGivesUp(t *testing.T) {
	w, asked, withdrawn := newWorld(t, ""), make(chan struct{}), make(chan struct{})
	w.Decide = func(ctx context.Context, _ Request) error {
		close(asked)
		<-ctx.Done()
		close(withdrawn)
		return ctx.Err()
	}
	conn := w.send(t, "CONNECT a.example:443")
	<-asked
	_ = conn.Close()
	<-withdrawn
}
