package provider

import "testing"

func TestOnlyThisComputerIsNearby(t *testing.T) {
	for host, want := range map[string]string{
		"":                            "http://localhost:11434/v1",
		"0.0.0.0":                     "http://localhost:11434/v1",
		`":8080"`:                     "http://localhost:8080/v1",
		"127.0.0.1:5":                 "http://127.0.0.1:5/v1",
		"::1":                         "http://[::1]:11434/v1",
		"https://LOCALHOST/ollama/v1": "https://localhost:443/ollama/v1",
		"192.0.2.1:11434":             "",
		"localhost.example":           "",
		"http://localhost@example":    "",
		"unix:///socket":              "",
	} {
		if got := loopbackURL(host, "http://localhost:11434/v1"); got != want {
			t.Errorf("%s: %q, want %q", host, got, want)
		}
	}
}
