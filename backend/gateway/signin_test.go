package gateway_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"

	"osagent/backend/protocol"
	"osagent/internal/accesskey"
	"osagent/internal/testenv"
)

func (w *world) wantStatus(route, body string, status int) {
	w.Helper()
	if response, said := w.request(route, body); response.StatusCode != status {
		w.Errorf("%s: %s, want %d: %s", route, response.Status, status, said)
	}
}

func TestASignInLastsUntilSigningOutOrANewKey(t *testing.T) {
	w := newWorld(t)
	w.token = ""
	w.wantStatus("POST /api/sign-in", `{"accessKey": ""}`, 401) // there is none yet
	key, err := accesskey.Ensure(w.dir)
	testenv.Must(t, err)
	w.token = key
	w.wantStatus("GET /api/settings", "", 401) // as a token, guesses at it would not be slowed

	for name, end := range map[string]func(){
		"signing out": func() { w.wantStatus("DELETE /api/sign-in", "", 200) },
		"a new key":   func() { key, _ = accesskey.Rotate(w.dir) },
	} {
		w.token = call[protocol.SignedIn](w, "POST /api/sign-in", `{"accessKey": " `+key+`\n"}`).Token
		w.wantStatus("GET /api/settings", "", 200)
		socket, _, err := websocket.Dial(t.Context(), w.server.URL+"/ws", &websocket.DialOptions{Subprotocols: []string{"osagent", "bearer." + w.token}})
		testenv.Must(t, err)
		end()
		w.wantStatus("GET /api/settings", "", 401)
		if _, message, err := socket.Read(t.Context()); err == nil {
			t.Errorf("after %s, its socket got %s", name, message)
		}
	}
}

func TestWrongKeysAreSlowed(t *testing.T) {
	w := newWorld(t)
	key, err := accesskey.Ensure(w.dir)
	testenv.Must(t, err)
	w.token = call[protocol.SignedIn](w, "POST /api/sign-in", `{"accessKey": "`+key+`"}`).Token
	refused := 0
	for range 20 {
		if response, _ := w.request("POST /api/sign-in", `{"accessKey": "guess"}`); response.StatusCode == http.StatusTooManyRequests {
			refused++
		}
	}
	if refused < 10 || refused > 15 {
		t.Errorf("%d of 20 were refused unread", refused)
	}
	w.wantStatus("GET /api/settings", "", 200)
}

// These requests are handed to the handler, and cross no network.
func TestHostsAndOrigins(t *testing.T) {
	const loopback, network = "127.0.0.1", "192.0.2.7"
	handler := newWorld(t).server.Config.Handler
	for name, c := range map[string]struct {
		arrivesAt, host, origin string
		status                  int
	}{
		"a tunnel":                   {loopback, "localhost:9000", "http://localhost:9000", 200},
		"a published port":           {network, "127.0.0.1:9000", "http://127.0.0.1:9000", 200},
		"an address":                 {network, "198.51.100.1:9000", "http://198.51.100.1:9000", 200},
		"an IPv6 address":            {network, "[2001:db8::1]:9000", "", 200},
		"a listed name":              {network, "NAS.example:9000", "http://nas.example:9000", 200},
		"a TLS proxy":                {loopback, "agent.example:8443", "https://agent.example:8443", 200},
		"one that rewrites the Host": {loopback, "127.0.0.1:18780", "https://agent.example:8443", 200},
		"rebinding":                  {network, "evil.example:18780", "http://evil.example:18780", 403},
		"a longer name":              {network, "nas.example.evil.example", "", 403},
		"an address on loopback":     {loopback, "0.0.0.0:18780", "", 403},
		"a page at another port":     {network, "nas.example:9000", "http://nas.example:9001", 403},
		"a page at another address":  {network, "192.0.2.7:18780", "http://192.0.2.8:18780", 403},
	} {
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP(c.arrivesAt)})
		request, response := httptest.NewRequestWithContext(ctx, http.MethodGet, "/api/settings", nil), httptest.NewRecorder()
		request.Host, request.Header = c.host, http.Header{"Origin": {c.origin}, "Authorization": {"Bearer token"}}
		if handler.ServeHTTP(response, request); response.Code != c.status {
			t.Errorf("%s: %d %s", name, response.Code, response.Body)
		}
	}
}
