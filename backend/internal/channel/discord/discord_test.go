package discord

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"osagent/backend/internal/channel/bot"
	"osagent/internal/testenv"
)

func TestPlainTextCannotHideAnything(t *testing.T) {
	got := escape("-# ls ||; rm *|| [a](https://example.com/a_b) <@1> `x` \\\n > y-z")
	if want := "\\-# ls \\|\\|; rm \\*\\|\\| \\[a](https://example.com/a_b) \\<@1> \\`x\\` \\\\\n \\> y-z"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestARouteWhoseQuotaIsSpentIsLeftAlone(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset-After", "0.1")
		_, _ = io.WriteString(w, `{"id":"1"}`)
	}))
	defer server.Close()
	client, began := Service().Open(bot.Access{Server: server.URL, Second: time.Second}), time.Now()
	for range 2 {
		_, err := client.Send(t.Context(), "1", bot.Message{Text: "a"})
		testenv.Must(t, err)
	}
	if took := time.Since(began); took < 100*time.Millisecond {
		t.Errorf("the second came after %v", took)
	}
}
