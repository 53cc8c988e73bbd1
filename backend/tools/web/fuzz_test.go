package web

import (
	"net/http"
	"strings"
	"testing"
)

func FuzzSearchReplies(f *testing.F) {
	f.Add(200, `<div class="web-result"><h2><a href="/l/?uddg=x">T</a></h2><p class="result__snippet">s</p></div><i class="no-results">`)
	f.Add(200, `{"results":[{"title":"a","url":"b"}],"unresponsive_engines":[[]]}`)
	f.Add(429, `{"error":{"code":"X","message":"m"},"detail":{"error":"e"}}`)
	f.Fuzz(func(t *testing.T, status int, body string) {
		for name, service := range services {
			if hits, err := service.read(status, []byte(body)); err != nil && len(hits) > 0 || err == nil && status != http.StatusOK && !strings.Contains(body, "NO_RESULT") {
				t.Errorf("%s: %v, %v", name, hits, err)
			}
		}
	})
}
