package browser

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"time"

	"osagent/backend/internal/netguard"
)

// proxy carries all of a browser's traffic, so that addresses are checked when dialling, as for web_fetch.
type proxy struct{ leash *leash }

// serve listens on loopback until ctx ends, and returns its address.
func (p proxy) serve(ctx context.Context) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: p, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0), BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return listener.Addr().String(), nil
}

// ServeHTTP hangs up on what it refuses, since a page of its own would pass for the site's.
func (p proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	scheme := "http://"
	if r.Method == http.MethodConnect {
		scheme = "https://"
	}
	address, err := netguard.Parse(scheme + r.URL.Host)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	endpoint := netguard.Endpoint(address)
	leave, asked := p.leash.way(endpoint)
	for tries := 0; !asked && r.Method == http.MethodConnect && tries < 20; tries++ { // word of a WebSocket may come after it
		time.Sleep(50 * time.Millisecond)
		leave, asked = p.leash.way(endpoint)
	}
	if !asked {
		panic(http.ErrAbortHandler)
	}
	hangUp := func(_ http.ResponseWriter, _ *http.Request, err error) {
		p.leash.fail(endpoint, err)
		panic(http.ErrAbortHandler)
	}
	if r.Method != http.MethodConnect {
		asItCame := func(passed *httputil.ProxyRequest) { passed.Out.URL.RawQuery = passed.In.URL.RawQuery }
		(&httputil.ReverseProxy{Rewrite: asItCame, Transport: leave, FlushInterval: -1, ErrorHandler: hangUp, ErrorLog: log.New(io.Discard, "", 0)}).ServeHTTP(w, r)
		return
	}
	far, err := leave.Tunnel(r.Context(), address)
	if err != nil {
		hangUp(w, r, err)
	}
	defer func() { _ = far.Close() }()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = near.Close() }()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}
