package netproxy

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const (
	dialTime = 30 * time.Second
	// headStart is how long one address is tried alone before the next is tried beside it.
	headStart = 300 * time.Millisecond
)

// route is an allowed request, and how to reach its host.
type route struct {
	Request
	addresses []netip.Addr
	upstream  *url.URL
}

func (r Request) hostPort() string { return net.JoinHostPort(r.Host, strconv.Itoa(r.Port)) }

func (p Proxy) route(ctx context.Context, scheme string, request Request) (way route, err error) {
	way.Request = request
	literal, _ := netip.ParseAddr(request.Host)
	if literal.IsValid() && isPrivate(literal) {
		request.Private = literal
	}
	if err := p.Decide(ctx, request); err != nil {
		return way, refusal{err}
	}
	if p.Upstream != nil {
		way.upstream, err = p.Upstream(&url.URL{Scheme: scheme, Host: request.hostPort()})
		if err != nil {
			return way, err
		}
	}
	if literal.IsValid() {
		way.addresses = []netip.Addr{literal}
		return way, nil
	}
	way.addresses, err = p.resolve(ctx, request.Host)
	// Behind a company's proxy, outside names often cannot be looked up at all.
	if err != nil && way.upstream == nil {
		return way, err
	}
	private := slices.IndexFunc(way.addresses, isPrivate)
	if private < 0 {
		return way, nil
	}
	request.Private = way.addresses[private].Unmap()
	if err := p.Decide(ctx, request); err != nil {
		return way, refusal{err}
	}
	// The answer was about that address, and not about other private ones of the same name.
	way.addresses = slices.DeleteFunc(slices.Clone(way.addresses), func(address netip.Addr) bool {
		return address.Unmap() != request.Private && isPrivate(address)
	})
	return way, nil
}

func (p Proxy) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if p.Resolve != nil {
		return p.Resolve(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

func (p Proxy) dial(ctx context.Context, address string) (net.Conn, error) {
	if p.Dial != nil {
		return p.Dial(ctx, address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// connect takes the first address that answers, so that broken IPv6 costs no long wait.
func (p Proxy) connect(ctx context.Context, way route) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTime)
	defer cancel()
	if way.upstream != nil {
		return p.connectThrough(ctx, way.upstream, way.hostPort())
	}
	connected, failed := make(chan net.Conn), make(chan error, len(way.addresses))
	for i, address := range way.addresses {
		go func() {
			select {
			case <-time.After(time.Duration(i) * headStart):
			case <-ctx.Done():
				return
			}
			conn, err := p.dial(ctx, netip.AddrPortFrom(address.Unmap(), uint16(way.Port)).String())
			if err != nil {
				failed <- err
				return
			}
			select {
			case connected <- conn:
			case <-ctx.Done():
				_ = conn.Close()
			}
		}()
	}
	var err error = &net.DNSError{Err: "no address", Name: way.Host}
	for range way.addresses {
		select {
		case conn := <-connected:
			return conn, nil
		case err = <-failed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, err
}

// notPublic are the ranges that netip's own tests do not cover.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),    // Carriers, VPNs and one cloud's metadata.
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent.
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b:1::/48"),
	netip.MustParsePrefix("2001::/32"), // Teredo and 6to4 tunnel to any IPv4 address.
	netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("fec0::/10"),
}

// nat64 addresses end in the IPv4 address that they lead to.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

func isPrivate(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if !address.IsGlobalUnicast() || address.IsPrivate() ||
		slices.ContainsFunc(notPublic, func(prefix netip.Prefix) bool { return prefix.Contains(address) }) {
		return true
	}
	// This machine's public address leads to the owner's servers, just as loopback does.
	own, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(own, func(candidate net.Addr) bool {
		network, ok := candidate.(*net.IPNet)
		return ok && network.IP.Equal(address.AsSlice())
	})
}
