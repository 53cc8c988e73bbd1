package engine_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"osagent/backend/internal/netguard/nettest"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
)

// site serves pages by their paths, and keeps each request as "METHOD host/path body".
type site struct {
	pages map[string]string
	mutex sync.Mutex
	seen  []string
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mutex.Lock()
	s.seen = append(s.seen, fmt.Sprintf("%s %s%s %s%s", r.Method, r.Host, r.URL.RequestURI(), body, r.Header.Get("Cookie")))
	s.mutex.Unlock()
	if r.URL.Path == "/endless" {
		<-r.Context().Done()
	}
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	if w.Header().Set("Content-Type", "text/html; charset=utf-8"); strings.HasSuffix(r.URL.Path, ".csv") {
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Type", "text/csv")
	} else if strings.HasSuffix(r.URL.Path, ".pdf") {
		w.Header().Set("Content-Type", "application/pdf")
	}
	_, _ = io.WriteString(w, s.pages[r.URL.Path])
}

func (s *site) got(text string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.ContainsFunc(s.seen, func(request string) bool { return strings.Contains(request, text) })
}

func (s *site) forget() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.seen = nil
}

// listen serves the site on loopback, and returns its address.
func (s *site) listen(t *testing.T) string {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return server.URL
}

// online makes every name lead to the site.
func (f *fixture) online(s *site) {
	f.network = nettest.New(f.t, s)
	f.restart()
}

func fetch(address string) modeltest.Reply {
	return modeltest.Call("web_fetch", `{"url":`+modeltest.Quote(address)+`}`)
}

func (f *fixture) sources() (addresses []string) {
	for _, citation := range latest[protocol.Receipt](f).Citations {
		addresses = append(addresses, citation.Source.URL)
	}
	return addresses
}

func TestOnlyAnAddressThatTheModelWroteIsAskedAbout(t *testing.T) {
	provider := &site{pages: map[string]string{"/search": `{"results":[{"url":"http://hit.example/1"},{"url":"http://unread.example/"},{"url":"http://echo.example/secret"}]}`}}
	web := &site{pages: map[string]string{"/1": "<title>One</title>Found"}}
	f := newFixture(t, `"search": {"provider": "searxng", "searxngUrl": "`+provider.listen(t)+`"}`)
	f.online(web)
	f.prompt = "Compare http://given.example/?to=http://moved.example/ with others."
	f.play(nil, fetch("http://given.example/?to=http://moved.example/"), modeltest.Call("web_search", `{"query":"echo.example/secret"}`), fetch("http://hit.example/1"), done)
	if got := f.sources(); !slices.Equal(got, []string{"http://moved.example/", "http://hit.example/1"}) || !slices.Contains(latest[protocol.Receipt](f).Hosts, "moved.example") {
		t.Errorf("the receipt is %+v", latest[protocol.Receipt](f))
	}

	var lookedUp []string
	resolve := f.network.Resolve
	f.network.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
		lookedUp = append(lookedUp, host)
		return resolve(ctx, host)
	}
	f.restart()
	f.play(slices.Concat(no, no, no), fetch("http://given.example/?secret"), fetch("http://secret.example"), fetch("http://echo.example/secret"), done)
	if web.got("secret") || len(lookedUp) > 0 || len(f.sources()) > 0 {
		t.Errorf("it reached %q, and looked up %q", web.seen, lookedUp)
	}

	question := f.play(always, fetch("http://docs.example/a"), done)[0]
	f.newChat(protocol.NewChat{Workspace: f.work})
	f.play(nil, fetch("http://docs.example/b"), fetch("http://docs.example/?to=http://other.example/secret"), done)
	if question.Choices[2].Covers != "reach docs.example" || !web.got("docs.example/b") || web.got("GET other.example") {
		t.Errorf("%+v led to %q", question, web.seen)
	}
}

func TestALocalAddressHasAnApprovalOfItsOwn(t *testing.T) {
	web, f := &site{}, newFixture(t, `"tools": {}`)
	f.online(web)
	f.prompt = "See http://nas.lan/a and http://192.168.1.9:81/b"
	questions := f.play(slices.Concat(no, no), fetch("http://nas.lan/a"), fetch("http://192.168.1.9:81/b"), done)
	if len(web.seen) > 0 || !strings.Contains(questions[0].Reason, "nas.lan leads to 192.168.1.9") {
		t.Errorf("%+v led to %q", questions, web.seen)
	}
	f.play(slices.Concat(chat, chat, no), fetch("http://nas.lan/c"), fetch("http://nas.lan/d"), fetch("http://nas.lan:81/e"), done)
	if !web.got("nas.lan/c") || !web.got("nas.lan/d") || web.got("/e") {
		t.Errorf("it reached %q", web.seen)
	}

	f.configure(`"tools": {"policy": "confirm"}`)
	f.prompt = "See http://given.example/"
	f.play(no, fetch("http://given.example/"), done)
	f.configure(`"tools": {"policy": "readonly"}`)
	if f.play(nil, fetch("http://given.example/"), done); web.got("given") {
		t.Errorf("it reached %q", web.seen)
	}
}
