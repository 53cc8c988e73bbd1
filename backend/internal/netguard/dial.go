package netguard

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

const dialLimit = 10 * time.Second

// Network is the way out. The zero value is the system's.
type Network struct {
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, to netip.AddrPort) (net.Conn, error)
	// Proxy returns nil for a direct connection. The default follows HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
	Proxy func(*url.URL) (*url.URL, error)
}

func (n Network) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	number, err := netip.ParseAddr(host)
	switch {
	case err == nil:
		return []netip.Addr{number}, nil
	case NamesLocal(host):
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	case n.Resolve != nil:
		return n.Resolve(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

// LeadsTo returns a local address that a host's name stands for now, if there is one.
func (n Network) LeadsTo(ctx context.Context, host string) (number netip.Addr, local bool) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	numbers, _ := n.resolve(ctx, host) // a name that only a proxy knows is for the proxy to judge
	if i := slices.IndexFunc(numbers, isLocal); i >= 0 {
		return numbers[i].Unmap(), true
	}
	return number, false
}

// direct dials the very addresses that it has checked, so a name cannot change in between.
func (l Leave) direct(ctx context.Context, _, endpoint string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(endpoint)
	if err != nil {
		return nil, err
	}
	numbers, err := l.resolve(ctx, host)
	if err != nil || len(numbers) == 0 {
		return nil, fmt.Errorf("no host named %s was found; the address may be wrong, or this computer offline", host)
	} else if slices.ContainsFunc(numbers, isLocal) && !l.admitsLocal(endpoint) {
		return nil, LocalError{endpoint}
	}
	numbers = slices.Clone(numbers)
	slices.SortStableFunc(numbers, func(a, b netip.Addr) int { return a.Unmap().BitLen() - b.Unmap().BitLen() }) // IPv6 is more often broken
	var first error
	for _, number := range numbers {
		to, err := netip.ParseAddrPort(net.JoinHostPort(number.Unmap().String(), port))
		if err != nil {
			return nil, err
		}
		connection, err := l.dial(ctx, to)
		if err == nil {
			return connection, nil
		} else if first == nil {
			first = err
		}
	}
	return nil, first
}

func (n Network) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	if n.Dial != nil {
		return n.Dial(ctx, to)
	}
	return (&net.Dialer{Timeout: dialLimit}).DialContext(ctx, "tcp", to.String())
}

// proxyFor returns the user's proxy for an address, if any, having checked where the address leads.
func (l Leave) proxyFor(ctx context.Context, address *url.URL) (*url.URL, error) {
	choose := l.Proxy
	if choose == nil {
		choose = httpproxy.FromEnvironment().ProxyFunc()
	}
	through, err := choose(address)
	if err != nil || through == nil {
		return nil, err
	}
	if _, local := l.LeadsTo(ctx, address.Hostname()); local && !l.admitsLocal(Endpoint(address)) {
		return nil, LocalError{Endpoint(address)}
	}
	return through, nil
}

// toProxy dials wherever the user's proxy is.
type toProxy struct{ network Network }

func (p toProxy) DialContext(ctx context.Context, network, endpoint string) (net.Conn, error) {
	return Leave{Network: p.network, All: true}.direct(ctx, network, endpoint)
}

func (p toProxy) Dial(network, endpoint string) (net.Conn, error) {
	return p.DialContext(context.Background(), network, endpoint)
}

// RoundTrip implements http.RoundTripper. It reaches any public host, so check Admits first.
// No connection is kept, since it would outlast the leave.
func (l Leave) RoundTrip(request *http.Request) (*http.Response, error) {
	through, err := l.proxyFor(request.Context(), request.URL)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{DialContext: l.direct, DisableKeepAlives: true, ForceAttemptHTTP2: true, TLSHandshakeTimeout: dialLimit, MaxResponseHeaderBytes: 1 << 20}
	if through != nil {
		transport.Proxy, transport.DialContext = http.ProxyURL(through), toProxy{l.Network}.DialContext
	}
	return transport.RoundTrip(request)
}

// Tunnel is RoundTrip for a stream of bytes.
func (l Leave) Tunnel(ctx context.Context, address *url.URL) (net.Conn, error) {
	through, err := l.proxyFor(ctx, address)
	switch {
	case err != nil:
		return nil, err
	case through == nil:
		return l.direct(ctx, "tcp", Endpoint(address))
	case strings.HasPrefix(through.Scheme, "socks5"):
		socks, err := proxy.FromURL(through, toProxy{l.Network})
		if err != nil {
			return nil, err
		}
		return socks.Dial("tcp", Endpoint(address))
	}
	connection, err := toProxy{l.Network}.DialContext(ctx, "tcp", Endpoint(through))
	if err != nil {
		return nil, err
	} else if through.Scheme == "https" {
		connection = tls.Client(connection, &tls.Config{ServerName: through.Hostname()})
	}
	if err := connect(connection, through.User, Endpoint(address)); err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	return connection, nil
}

// connect asks an HTTP proxy for a tunnel. The far end is silent until it is spoken to, so no byte of it is read ahead.
func connect(connection net.Conn, user *url.Userinfo, endpoint string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: endpoint}, Host: endpoint, Header: http.Header{}}
	if password, _ := user.Password(); user != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := errors.Join(connection.SetDeadline(time.Now().Add(3*dialLimit)), request.Write(connection)); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(connection), request) //nolint:bodyclose // its body is the tunnel
	if err != nil {
		return err
	} else if response.StatusCode != http.StatusOK {
		return errors.New("the proxy answered " + response.Status)
	}
	return connection.SetDeadline(time.Time{})
}
