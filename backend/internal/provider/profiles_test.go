package provider

import (
	"strings"
	"testing"

	"osagent/backend/internal/config"
	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

const secret = "sk-0123456789"

type book struct {
	Profiles
	t *testing.T
}

func newBook(t *testing.T, settings string) book {
	t.Setenv("OSAGENT_KEYRING", "off")
	t.Setenv(keyVariable, "")
	for _, preset := range presets {
		if preset.KeyVariable != "" {
			t.Setenv(preset.KeyVariable, "")
		}
	}
	b := book{Profiles{Dir: testenv.DataDir(t)}, t}
	testenv.Write(t, b.Dir.Config(), settings)
	return b
}

func (b book) save(draft protocol.ProviderDraft) protocol.Provider {
	b.t.Helper()
	profile, err := b.Save(b.t.Context(), draft)
	testenv.Must(b.t, err)
	return profile
}

func (b book) resolve(profile, url string) Model {
	b.t.Helper()
	settings, err := config.Load(b.Dir)
	testenv.Must(b.t, err)
	settings.Model, err = Override(settings, profile, url, "")
	testenv.Must(b.t, err)
	return endpointModel(b.Dir, settings)
}

func (b book) wantKey(profile, url, want string) {
	b.t.Helper()
	if got, err := b.resolve(profile, url).key(b.t.Context()); got != want || err != nil {
		b.t.Errorf("the key for %q %q is %q, not %q; %v", profile, url, got, want, err)
	}
}

func TestAKeyStaysWithItsAddress(t *testing.T) {
	b := newBook(t, "{\n  // mine\n}")
	saved := b.save(protocol.ProviderDraft{URL: "one.test/v1/responses", Model: "m", APIKey: " Bearer " + secret + "\n", Use: true})
	if want := (protocol.Provider{Name: "one.test", Preset: "custom", URL: "https://one.test/v1", Model: "m", API: "responses", KeyIn: "file", RemoteHost: "one.test", InUse: true}); saved != want {
		t.Errorf("saved %+v", saved)
	}
	if private := testenv.IsPrivate(t, b.Dir.Secrets()); !private || strings.Contains(testenv.Read(t, b.Dir.Config()), secret) {
		t.Errorf("private: %v, settings %s", private, testenv.Read(t, b.Dir.Config()))
	}
	b.wantKey("", "", secret)
	b.wantKey("", "https://two.test/v1", "")

	b.save(protocol.ProviderDraft{Replaces: "ONE.test", Name: "Büro 1.0"})
	b.wantKey("", "", secret)
	b.wantKey("büro 1.0", "", secret)
	if _, err := b.Save(t.Context(), protocol.ProviderDraft{Name: "BÜRO 1.0", Preset: "ollama", Model: "m"}); err == nil {
		t.Error("a second profile took the name")
	}

	settings := testenv.Read(t, b.Dir.Config())
	testenv.Write(t, b.Dir.Config(), strings.ReplaceAll(settings, "one.test", "two.test"))
	b.wantKey("", "", "")
	testenv.Write(t, b.Dir.Config(), settings)
	if moved := b.save(protocol.ProviderDraft{Replaces: "Büro 1.0", URL: "https://two.test/v1"}); moved.KeyIn != "" || strings.Contains(testenv.Read(t, b.Dir.Secrets()), secret) {
		t.Errorf("after a move: %+v", moved)
	}

	testenv.Must(t, b.Remove(t.Context(), "Büro 1.0"))
	if after, err := config.Load(b.Dir); err != nil || !after.Model.Managed() || len(after.Providers) > 0 || !strings.Contains(testenv.Read(t, b.Dir.Config()), "// mine") {
		t.Errorf("after removal: %s, %v", testenv.Read(t, b.Dir.Config()), err)
	}
}

func TestKeysFromTheEnvironment(t *testing.T) {
	b := newBook(t, "{}")
	t.Setenv("OPENAI_API_KEY", "theirs")
	b.wantKey("", "https://api.openai.com/v1", "theirs")
	b.wantKey("", "http://api.openai.com/v1", "")
	b.wantKey("", "https://api.openai.com.example/v1", "")
	b.save(protocol.ProviderDraft{Preset: "openai", Model: "m", APIKey: secret, Use: true})
	t.Setenv(keyVariable, "ours")
	b.wantKey("", "", secret)
	b.wantKey("", "https://api.openai.com/v1", "ours")
}

func TestAServerSetByHandSurvivesAnotherChoice(t *testing.T) {
	b := newBook(t, `{"model": {"url": "https://old.test/v1", "name": "old", "apiKey": "`+secret+`", "headers": {"X-Team": "a"}}}`)
	b.wantKey("", "", secret)
	b.save(protocol.ProviderDraft{Preset: "ollama", Model: "big:120b-cloud", Use: true})
	if now := b.resolve("", ""); now.RemoteHost != "ollama.com" || now.client.Headers != nil || strings.Contains(testenv.Read(t, b.Dir.Config()), secret) {
		t.Errorf("%+v, %s", now, testenv.Read(t, b.Dir.Config()))
	}
	b.wantKey("", "", "")
	testenv.Must(t, b.Choose(t.Context(), protocol.ModelChoice{Provider: "old.test"}))
	if b.wantKey("", "", secret); b.resolve("", "").client.Headers["X-Team"] != "a" {
		t.Error("the header was lost")
	}
}

func TestTheConnectionTestSaysWhatToChange(t *testing.T) {
	b := newBook(t, "{}")
	list := []modeltest.Reply{modeltest.Body(`{"data":[{"id":"text-embedding"},{"id":"m"}]}`)}
	chat := func(reply modeltest.Reply) string {
		return modeltest.Serve(t, modeltest.Routes{"GET /v1/models": list, "POST /v1/chat/completions": {reply}}).URL
	}
	for _, c := range []struct {
		draft       protocol.ProviderDraft
		field, says string
	}{
		{protocol.ProviderDraft{URL: chat(modeltest.Say("OK"))}, "", ""},
		{protocol.ProviderDraft{Preset: "custom"}, "url", "give the server's address"},
		{protocol.ProviderDraft{URL: "https://me:" + secret + "@host.test"}, "url", "must not hold a user name"},
		{protocol.ProviderDraft{URL: "https://host.test/v1?key=" + secret}, "url", "before its ?"},
		{protocol.ProviderDraft{Preset: "anthropic"}, "apiKey", "ANTHROPIC_API_KEY"},
		{protocol.ProviderDraft{URL: chat(nil), APIKey: secret + "\nmore"}, "apiKey", "one line"},
		{protocol.ProviderDraft{URL: strings.Replace(chat(nil), "http", "https", 1)}, "url", "http://, not https://"},
		{protocol.ProviderDraft{URL: chat(nil) + "/wrong"}, "url", "Check the address"},
		{protocol.ProviderDraft{URL: chat(modeltest.Fail(401, "bad key "+secret)), APIKey: secret}, "apiKey", "Enter the right key"},
		{protocol.ProviderDraft{URL: chat(modeltest.Fail(404, `{"error":"model 'x' not found"}`)), Model: "x"}, "model", "Choose one that"},
		{protocol.ProviderDraft{URL: chat(modeltest.Fail(402, "pay"))}, "", "Add credit"},
		{protocol.ProviderDraft{URL: chat(modeltest.Fail(400, `{"message":"tool choice requires --enable-auto-tool-choice"}`))}, "", "Start vLLM with"},
		{protocol.ProviderDraft{URL: chat(modeltest.Fail(400, `{"message":"Function tools are not supported here. Use /v1/responses."}`))}, "api", `"responses"`},
		{protocol.ProviderDraft{URL: chat(nil), API: "other"}, "api", "the API must be"},
		{protocol.ProviderDraft{URL: chat(nil), API: "responses"}, "api", `"chat"`},
	} {
		result, err := b.Test(t.Context(), c.draft)
		if err != nil || result.Field != c.field || !strings.Contains(result.Problem, c.says) || strings.Contains(result.Problem, secret) ||
			c.says == "" && (result.Problem != "" || result.Model != "m" || !strings.HasSuffix(result.URL, "/v1")) {
			t.Errorf("%+v: %+v, %v", c.draft, result, err)
		}
	}
}

func TestTheWindowIsTheServersOwn(t *testing.T) {
	chosen := newBook(t, "{}").resolve("", "http://server.test/v1")
	for _, c := range []struct {
		server model.Server
		api    string
		want   int
	}{
		{model.Server{}, "", 65536},
		{model.Server{Vendor: model.VLLM, ContextWindow: 9000}, "", 9000},
		{model.Server{Vendor: model.LMStudio, LargestWindow: 99999}, "", 4096},
		{model.Server{Vendor: model.Ollama, ContextWindow: 4096, LargestWindow: 99999}, "", 16384},
		{model.Server{Vendor: model.Ollama, ContextWindow: 32768, LargestWindow: 99999}, "", 32768},
		{model.Server{Vendor: model.Ollama, LargestWindow: 8192}, "", 8192},
		{model.Server{Vendor: model.Ollama, LargestWindow: 99999}, "responses", 4096},
	} {
		if chosen.api = c.api; chosen.setUp(c.server, lesson{}).ContextWindow != c.want {
			t.Errorf("%+v: %d", c, chosen.setUp(c.server, lesson{}).ContextWindow)
		}
	}
}

func TestARefusalIsRememberedForTheNextRun(t *testing.T) {
	server, memory := modeltest.Start(t, modeltest.Overflow(5000, 4096)), &Memory{}
	chosen := newBook(t, "{}").resolve("", server.URL)
	_, _ = chosen.connectEndpoint(t.Context(), memory).Client.Stream(t.Context(), trialRequest, func(model.Delta) {})
	if window := chosen.connectEndpoint(t.Context(), memory).ContextWindow; window != 4096 || server.LastRequest().Model != "scripted" {
		t.Errorf("window %d, model %q", window, server.LastRequest().Model)
	}
}

func TestAServicesOwnVariableOutranksOurs(t *testing.T) {
	b := newBook(t, "{}")
	t.Setenv("OPENAI_API_KEY", "theirs")
	t.Setenv(keyVariable, "for another server")
	b.save(protocol.ProviderDraft{Preset: "openai", Model: "m", Use: true})
	b.wantKey("", "", "theirs")
}

func TestAProfileWrittenByHandStaysTheUsers(t *testing.T) {
	b := newBook(t, `{"providers": {"work": {
  "url": "https://api.openai.com/v1", // ask Sam
  "name": "m", "later": 1, "apiKey": "first", "headers": {"X-Team": "a"}}}}`)
	replace := func(old, next string) {
		testenv.Write(t, b.Dir.Config(), strings.Replace(testenv.Read(t, b.Dir.Config()), old, next, 1))
	}
	used := b.save(protocol.ProviderDraft{Replaces: "work", Model: "n", Use: true})
	if text := testenv.Read(t, b.Dir.Config()); used.API != "chat" || !strings.Contains(text, "// ask Sam") || !strings.Contains(text, `"later": 1`) {
		t.Errorf("%+v, %s", used, text)
	}
	replace(`"first"`, `"second"`)
	replace(`"a"`, `"b"`)
	if b.wantKey("", "", "second"); b.resolve("", "").client.Headers["X-Team"] != "b" {
		t.Error("an edit of the profile in use had no effect")
	}

	testenv.Must(t, config.Save(b.Dir, config.Set("model.url", "https://two.test/v1")))
	if b.wantKey("", "", ""); b.resolve("", "").client.Headers != nil {
		t.Error("the headers followed the address")
	}

	testenv.Must(t, config.Save(b.Dir, config.Set("model.url", used.URL), config.Set("model.headers.X-One", "1")))
	b.save(protocol.ProviderDraft{Replaces: "work", Name: "office"})
	testenv.Must(t, config.Save(b.Dir, config.Set("model.headers.X-Two", "2")))
	b.save(protocol.ProviderDraft{URL: "three.test:443/v1", Model: "m", Use: true})
	if got := b.resolve("office", "").client.Headers; len(got) != 3 || b.resolve("", "").client.URL != "https://three.test:443/v1" {
		t.Errorf("headers %v in %s", got, testenv.Read(t, b.Dir.Config()))
	}
}

func TestAPricedModelIsNotChosenForTheUser(t *testing.T) {
	if name := modelOn(model.Server{Vendor: model.OpenRouter, Models: []string{"dear", "cheap"}}, config.DefaultModelName); name != config.DefaultModelName {
		t.Errorf("chose %q", name)
	}
	if name := modelOn(model.Server{Vendor: model.Ollama, Models: []string{"big:120b-cloud", "small:4b"}}, ""); name != "small:4b" {
		t.Errorf("chose %q", name)
	}
}
