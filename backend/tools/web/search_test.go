package web_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/tools/internal/tooltest"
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
