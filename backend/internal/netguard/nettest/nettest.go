// Package nettest makes a network whose names and addresses all lead to a test's own handler.
package nettest

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"osagent/backend/internal/netguard"
)

// New returns a network on which names that end in .example are public, and those in .lan private.
func New(t testing.TB, handler http.Handler) netguard.Network {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return netguard.Network{
		Resolve: func(_ context.Context, host string) ([]netip.Addr, error) {
			number, known := map[string]string{"example": "203.0.113.7", "lan": "192.168.1.9"}[host[strings.LastIndex(host, ".")+1:]]
			if !known {
				return nil, errors.New("no such host")
			}
			return []netip.Addr{netip.MustParseAddr(number)}, nil
		},
		Dial: func(ctx context.Context, _ netip.AddrPort) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, "tcp", server.Listener.Addr().String())
		},
		Proxy: func(*url.URL) (*url.URL, error) { return nil, nil },
	}
}
