package netproxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

// UpstreamFrom reads the owner's proxy from https_proxy, http_proxy, all_proxy
// and no_proxy in an environment, in lower or upper case.
func UpstreamFrom(env []string) func(*url.URL) (*url.URL, error) {
	values := map[string]string{}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	get := func(name string) string { return cmp.Or(values[name], values[strings.ToUpper(name)]) }
	config := httpproxy.Config{
		HTTPProxy:  cmp.Or(get("http_proxy"), get("all_proxy")),
		HTTPSProxy: cmp.Or(get("https_proxy"), get("all_proxy")),
		NoProxy:    get("no_proxy"),
	}
	return config.ProxyFunc()
}

// dialer lets the SOCKS client use the proxy's own way of dialling.
type dialer func(address string) (net.Conn, error)

func (d dialer) Dial(_, address string) (net.Conn, error) { return d(address) }

// connectThrough opens a tunnel to target through the owner's proxy.
func (p Proxy) connectThrough(ctx context.Context, upstream *url.URL, target string) (net.Conn, error) {
	defaultPort := map[string]string{"http": "80", "https": "443"}[upstream.Scheme]
	if defaultPort == "" {
		socks, err := proxy.FromURL(upstream, dialer(func(address string) (net.Conn, error) { return p.dial(ctx, address) }))
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", target)
	}
	conn, err := p.dial(ctx, net.JoinHostPort(upstream.Hostname(), cmp.Or(upstream.Port(), defaultPort)))
	if err != nil {
		return nil, err
	}
	if upstream.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: upstream.Hostname()})
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if upstream.User != nil {
		password, _ := upstream.User.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(upstream.User.Username()+":"+password)))
	}
	_ = request.Write(conn) // A failure shows when the answer is read.

	answer, err := http.ReadResponse(bufio.NewReader(byteByByte{conn}), request) //nolint:bodyclose // The body is the tunnel.
	if err == nil && answer.StatusCode != http.StatusOK {
		err = fmt.Errorf("your own proxy answered %s", answer.Status)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// byteByByte keeps a buffered reader from taking bytes that follow the header and belong to the tunnel.
type byteByByte struct{ conn net.Conn }

func (b byteByByte) Read(into []byte) (int, error) { return b.conn.Read(into[:1]) }
