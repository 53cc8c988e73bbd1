package gateway

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// windowOrigins are what our own window's page sends: on Linux and macOS, and on Windows.
var windowOrigins = []string{"wails://wails", "http://wails.localhost"}

// tokenProtocol starts a WebSocket subprotocol that carries the token. A browser
// cannot set Authorization there, and a URL would end up in logs.
const tokenProtocol = "bearer."

// requireLocal keeps web pages out. A foreign Host means DNS rebinding, and a
// foreign Origin means another site's script.
func (g *gateway) requireLocal(next http.Handler) http.Handler {
	hosts := []string{fmt.Sprint("127.0.0.1:", g.Port), fmt.Sprint("localhost:", g.Port)}
	origins := append([]string{"http://" + hosts[0], "http://" + hosts[1]}, windowOrigins...)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin := w.Header(), r.Header.Get("Origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
		header.Set("Cache-Control", "no-store")
		if !slices.Contains(hosts, strings.ToLower(r.Host)) {
			fail(w, r, forbidden("the Host must be "+hosts[0]))
			return
		}
		if origin != "" {
			if !slices.Contains(origins, origin) {
				fail(w, r, forbidden("requests from other sites are refused"))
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
