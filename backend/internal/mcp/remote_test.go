package mcp

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func streamable() http.Handler {
	server := greeter()
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
}

func older() http.Handler {
	server := greeter()
	return sdk.NewSSEHandler(func(*http.Request) *sdk.Server { return server }, nil)
}

func TestBothWebProtocolsWorkNamedOrNot(t *testing.T) {
	for kind, handler := range map[string]http.Handler{"streamable-http": streamable(), "sse": older()} {
		address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer right" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			handler.ServeHTTP(w, r)
		}))
		f := newFixture(t, "")
		for _, kind := range []string{kind, ""} {
			f.configure(`"s": {"type": "` + kind + `", "url": "` + address + `", "headers": {"Authorization": "Bearer right"}}`)
			has(t, f.hello().Content, "hello there")
		}
		f.configure(`"s": {"url": "` + address + `", "headers": {"Authorization": "Bearer wrong"}}`)
		has(t, f.hello().Content, "refused the key")
	}
}

func TestAnAddressThatIsNoServerIsNamedAsSuch(t *testing.T) {
	f := newFixture(t, `"s": {"url": "`+serve(t, http.NotFoundHandler())+`"}`)
	has(t, f.hello().Content, "check its url")
}

func TestAServerThatForgetsTheSessionGetsANewOne(t *testing.T) {
	var handler atomic.Value
	handler.Store(streamable())
	f := newFixture(t, `"s": {"url": "`+serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.Load().(http.Handler).ServeHTTP(w, r) }))+`"}`)
	has(t, f.hello().Content, "hello there")
	handler.Store(streamable())
	has(t, f.hello().Content, "hello there")
}

func TestHeadersDoNotFollowARedirectElsewhere(t *testing.T) {
	other := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was reached") }))
	f := newFixture(t, `"s": {"url": "`+serve(t, http.RedirectHandler(other, http.StatusTemporaryRedirect))+`", "headers": {"X-Key": "k"}}`)
	has(t, f.hello().Content, "it points on to "+other)
}

// authority is an authorisation server with an MCP server behind it. Its refresh tokens work once.
type authority struct {
	url string
	sync.Mutex
	challenge, access, refresh string
	lifetime, refreshes        int
	down, denies               bool
}

func newAuthority(t *testing.T, behind http.Handler) *authority {
	a, mux := &authority{lifetime: 3600}, http.NewServeMux()
	a.url = serve(t, mux)
	handle := func(pattern string, answer func(*http.Request) (status int, body string)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			a.Lock()
			defer a.Unlock()
			status, body := answer(r)
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Location", body)
			w.WriteHeader(status)
			_, _ = fmt.Fprint(w, strings.ReplaceAll(body, "@", a.url))
		})
	}
	handle("GET /about", func(*http.Request) (int, string) { return 200, `{"resource":"@/mcp","authorization_servers":["@"]}` })
	handle("GET /.well-known/oauth-authorization-server", func(*http.Request) (int, string) {
		return 200, `{"issuer":"@","authorization_endpoint":"@/authorize","token_endpoint":"@/token","registration_endpoint":"@/register","response_types_supported":["code"],"code_challenge_methods_supported":["S256"]}`
	})
	handle("POST /register", func(r *http.Request) (int, string) {
		var client map[string]any
		_ = json.NewDecoder(r.Body).Decode(&client)
		client["client_id"] = "registered"
		return 201, strings.Join(strings.Fields(string(indented(client, ""))), "")
	})
	handle("GET /authorize", func(r *http.Request) (int, string) {
		answer := url.Values{"state": {r.FormValue("state")}, "code": {"code for " + r.FormValue("client_id")}}
		if a.challenge = r.FormValue("code_challenge"); a.denies || r.FormValue("scope") != "greet" {
			answer = url.Values{"state": answer["state"], "error": {"access_denied"}}
		}
		return 302, r.FormValue("redirect_uri") + "?" + answer.Encode()
	})
	handle("POST /token", a.issue)
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		a.Lock()
		allowed := a.access != "" && r.Header.Get("Authorization") == "Bearer "+a.access
		a.Unlock()
		if allowed {
			behind.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+a.url+`/about", scope="greet"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	return a
}

func (a *authority) issue(r *http.Request) (int, string) {
	client, secret, basic := r.BasicAuth()
	if !basic {
		client, secret = r.FormValue("client_id"), r.FormValue("client_secret")
	}
	switch {
	case a.down:
		return 503, `{}`
	case client+secret != "registered" && client+secret != "by-handits-secret", r.FormValue("resource") != a.url+"/mcp":
		return 401, `{"error":"invalid_client"}`
	case r.FormValue("grant_type") == "refresh_token" && r.FormValue("refresh_token") == a.refresh:
		a.refreshes++
	case r.FormValue("code") != "code for "+client || oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != a.challenge:
		return 400, `{"error":"invalid_grant"}`
	}
	a.access, a.refresh = rand.Text(), rand.Text()
	return 200, fmt.Sprintf(`{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":%d}`, a.access, a.refresh, a.lifetime)
}

func (a *authority) change(change func()) {
	a.Lock()
	defer a.Unlock()
	change()
}

// signIn plays the user's browser, after a visit from an old tab.
func (f *fixture) signIn() error {
	f.browse = func(address string) {
		has(f.t, f.server().SignInURL, address)
		page, _ := url.Parse(address)
		for _, address := range []string{page.Query().Get("redirect_uri") + "?state=old&code=old", address} {
			response, err := http.Get(address)
			testenv.Must(f.t, err)
			response.Body.Close()
		}
	}
	return f.SignIn(f.t.Context(), "s", func(string) {})
}

func TestASignInIsKeptRefreshedAndEnded(t *testing.T) {
	a := newAuthority(t, streamable())
	f := newFixture(t, `"s": {"url": "`+a.url+`/mcp"}`)
	_, problems := f.names()
	has(t, problems, "needs you to sign in", "osagent mcp sign-in s")
	has(t, f.server(), "State:needs_sign_in")
	a.change(func() { a.denies = true })
	has(t, f.signIn(), "access_denied")
	a.change(func() { a.denies = false })
	testenv.Must(t, f.signIn())
	names, problems := f.names()
	has(t, names+problems, "s__hello", "!sign in")
	has(t, f.server(), "State:running", "SignedIn:true", "SignInURL: ")

	f.reopen()
	has(t, f.hello().Content, "hello there")
	a.change(func() { a.access, a.down = "", true })
	has(t, f.hello().Content, "could not be renewed just now")
	a.change(func() { a.down = false })
	has(t, f.hello().Content, "hello there")
	a.change(func() {
		has(t, a.refreshes, "1")
		has(t, f.logged()+testenv.Read(t, f.dir.Config()), "!"+a.access, "!"+a.refresh)
		a.access, a.refresh = "", "revoked"
	})
	has(t, f.hello().Content, "needs you to sign in")
	testenv.Must(t, f.signIn())
	has(t, f.hello().Content, "hello there")
	testenv.Must(t, f.SignOut(t.Context(), "s"))
	has(t, f.hello().Content, "needs you to sign in")
	has(t, testenv.Read(t, f.dir.Secrets()), "!sign-in")
}

func TestAClientRegisteredByHandRenewsAnExpiredTokenOverSSE(t *testing.T) {
	a := newAuthority(t, older())
	a.lifetime = 1 // which counts as expired at once
	f := newFixture(t, "")
	_, err := f.Add(t.Context(), protocol.MCPAddition{Block: `"s": {"type": "sse", "url": "` + a.url + `/mcp", "oauth": {"clientId": "by-hand", "clientSecret": "its-secret"}}`})
	testenv.Must(t, err)
	testenv.Must(t, f.signIn())
	has(t, f.hello().Content, "hello there")
	a.change(func() {
		if a.refreshes == 0 {
			t.Error("it was never renewed")
		}
	})
}

func TestASignInCanBeCancelled(t *testing.T) {
	f := newFixture(t, `"s": {"url": "`+newAuthority(t, streamable()).url+`/mcp"}`)
	f.browse = func(string) { go func() { _ = f.SignOut(t.Context(), "s") }() }
	has(t, f.SignIn(t.Context(), "s", func(string) {}), "cancelled")
	has(t, f.server(), "State:needs_sign_in", "SignInURL: ")
}
