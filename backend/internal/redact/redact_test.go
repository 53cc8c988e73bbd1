package redact

import (
	"encoding/json"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

const held = `odd "key" of ours`

func TestSecretsGoAndOrdinaryTextStays(t *testing.T) {
	t.Setenv("SOME_TOKEN", "from-the-environment")
	t.Setenv("SOME_FOLDER", "an-ordinary-value")
	dir := testenv.DataDir(t)
	testenv.Write(t, dir.Config(), `{"model": {"apiKey": "none"}, "mcpServers": {"a": {"url": "https://example.org", "headers": {"Authorization": "Bearer from-a-header-of-ours"}}}}`)
	for text, want := range map[string]string{
		"from-the-environment, from-a-header-of-ours":  "[secret], [secret]",
		`{"password":"open sesame","size":1234567890}`: `{"password":"[secret]","size":1234567890}`,
		"none of an-ordinary-value, me@example.org":    "none of an-ordinary-value, me@example.org",
	} {
		if got := For(dir).Text(text); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("token: ", "\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		arguments, _ := json.Marshal(map[string]string{"command": before + held + after})
		body, _ := json.Marshal(map[string]string{"arguments": string(arguments)})
		if got := Knowing(held).Text(string(body)); !json.Valid([]byte(got)) || strings.Count(got, "of ours") > strings.Count(before+after, "ours") {
			t.Errorf("%s became %s", body, got)
		}
	})
}
