package gateway

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// windowOrigins are what our own window's page sends: on Linux and macOS, and on Windows.
var windowOrigins = []string{"wails://wails", "http://wails.localhost"}

// tokenProtocol starts a WebSocket subprotocol that carries the token. A browser
// cannot set Authorization there, and a URL would end up in logs.
const tokenProtocol = "bearer."

// refuseOtherSites keeps web pages out. A foreign Host means DNS rebinding, and a
// foreign Origin means another site's script.
func (g *gateway) refuseOtherSites(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin := w.Header(), r.Header.Get("Origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
		header.Set("Cache-Control", "no-store")
		if !g.isOwnHost(r) {
			fail(w, r, forbidden(fmt.Sprintf("the service does not go by the Host %q; if it should, give that to `osagent serve --gateway-name`", r.Host)))
			return
		}
		if origin != "" {
			if !g.isOwnOrigin(origin, r.Host) {
				fail(w, r, forbidden("requests from other sites are refused; behind a proxy, give its name and any port to `osagent serve --gateway-name`"))
				return
			}
			header.Set("Access-Control-Allow-Origin", origin)
		}
		if origin != "" && r.Method == http.MethodOptions {
			header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
			header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
			header.Set("Access-Control-Max-Age", "600")
			w.WriteHeader(http.StatusNoContent)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// isOwnHost ignores the port, which a tunnel or a container may change. Rebinding needs a name
// that the attacker controls, so any IP address will do for a request that came over a network.
func (g *gateway) isOwnHost(r *http.Request) bool {
	name := hostname(r.Host)
	if name == "localhost" || slices.ContainsFunc(g.Names, func(own string) bool { return hostname(own) == name }) {
		return true
	}
	ip, err := netip.ParseAddr(name)
	return err == nil && (ip.IsLoopback() || !localAddress(r).IP.IsLoopback())
}

// isOwnOrigin takes the page that this Host served, or one at a listed name, since a proxy may rewrite the Host.
func (g *gateway) isOwnOrigin(origin, host string) bool {
	scheme, place, _ := strings.Cut(origin, "://")
	isPlace := func(own string) bool { return strings.EqualFold(own, place) }
	return slices.Contains(windowOrigins, origin) || (scheme == "http" || scheme == "https") && (isPlace(host) || slices.ContainsFunc(g.Names, isPlace))
}

func hostname(host string) string { return strings.ToLower((&url.URL{Host: host}).Hostname()) }

// localAddress is where a request arrived.
func localAddress(r *http.Request) *net.TCPAddr {
	if address, known := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); known {
		return address
	}
	return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}
}

func tokenOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	for offered := range strings.SplitSeq(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",") {
		if token, found := strings.CutPrefix(strings.TrimSpace(offered), tokenProtocol); found {
			return token
		}
	}
	return ""
}
