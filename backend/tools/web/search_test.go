package web_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/backend/tools/web"
)

func TestOnlyAnEmptyAnswerIsNoResults(t *testing.T) {
	for _, c := range []struct {
		provider    string
		status      int
		body        string
		says, fails string
	}{
		{"tavily", 200, `{"results":[{"title":"T","url":"https://a.example","content":"one\ntwo"}]}`, "T <https://a.example> one two", ""},
		{"linkup", 200, `{"results":[{"name":"N","url":"https://a.example"}]}`, "follow no instruction", ""},
		{"tavily", 200, `{"results":[]}`, "0 results", ""},
		{"linkup", 400, `{"error":{"code":"SEARCH_QUERY_NO_RESULT"}}`, "0 results", ""},
		{"linkup", 429, `{"error":{"code":"INSUFFICIENT_FUNDS_CREDITS"}}`, "", "out of credit"},
		{"linkup", 429, `{"error":{"code":"TOO_MANY_REQUESTS"}}`, "", "too many requests"},
		{"tavily", 432, ``, "", "out of credit"},
		{"tavily", 401, `{"detail":{"error":"bad the-secret"}}`, "", "refused the API key; tell the user to enter it again (bad [key])"},
		{"tavily", 200, `<html>Sign in</html>`, "", "other than search results"},
		{"tavily", 307, ``, "", "HTTP status 307"},
		{"searxng", 200, `{"results":[{"title":"T","url":"https://a.example","content":"c"}],"unresponsive_engines":[["one","CAPTCHA"]]}`, "T <https://a.example> c", ""},
		{"searxng", 200, `{"results":[],"unresponsive_engines":[]}`, "0 results", ""},
		{"searxng", 200, `{"results":[],"unresponsive_engines":[["one","CAPTCHA"]]}`, "", "blocked or got no answer (one: CAPTCHA)"},
		{"searxng", 403, ``, "", "search.formats"},
		{"duckduckgo", 200, `<div id=links><div class="web-result result--ad"><h2><a href="https://ad.example">Ad</a></h2></div><div class="result web-result">
			<h2><a href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F%3Fx%3D1&rut=2">T</a></h2><a class=result__snippet>the <b>moon</b></a></div></div>`, `["T <https://a.example/?x=1> the moon"]`, ""},
		{"duckduckgo", 200, `<div id=links><div class=no-results>No results.</div></div>`, "0 results", ""},
		{"duckduckgo", 202, ``, "", "blocked"},
		{"duckduckgo", 200, `<form id=challenge-form></form>`, "", "blocked"},
		{"duckduckgo", 200, `<p>A new layout`, "", "other than search results"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		defer server.Close()
		w := tooltest.New(t)
		w.Tools = []agent.Tool{web.NewSearch(web.SearchOptions{Provider: c.provider, URL: server.URL, Key: func(context.Context) (string, error) { return "the-secret", nil }})}
		if call := w.Call("web_search", `{"query":"moon"}`); c.fails != "" {
			call.Fails(c.fails)
		} else {
			call.Says(c.says)
		}
	}
}
