package llama

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osagent/backend/internal/gguf"
	"osagent/backend/internal/hardware"
	"osagent/internal/testenv"
)

func TestThePlanFitsTheMachine(t *testing.T) {
	metadata, err := gguf.Read(testenv.Model(t)) // 180 MB for its whole window of 8,192
	testenv.Must(t, err)
	const mb, help = 1 << 20, "--cache-ram --mmproj --reasoning-budget-message"
	spec := Spec{ContextSize: 16384, Projector: "eyes", ThinkingTokens: AutomaticThinking}
	laptop := hardware.Machine{Cores: 4, Memory: 8192 * mb}
	for _, c := range []struct {
		weights int64
		flags   string
		fits    bool
	}{
		{300, "-c 8192 -np 1 --cache-ram 512 --mmproj eyes", true},
		{2600, "-c 8192 -np 1 --cache-ram 512 --mmproj eyes --reasoning-budget 512", true},
		{5000, "-c 8192 -np 1 --cache-ram 226 --reasoning-budget 512", true},
		{5500, "-c 4096 -np 1 --cache-ram 21 --reasoning-budget 512", true},
		{7000, "-c 4096 -np 1 --cache-ram 0 --reasoning-budget 512", false},
	} {
		p := plan(spec, laptop, metadata, c.weights*mb, 600*mb)
		if got := strings.Join(p.arguments("m", "1", help), " "); !strings.HasSuffix(got, c.flags) || p.Fits != c.fits {
			t.Errorf("%d MB: %s, fits %v", c.weights, got, p.Fits)
		}
	}
}

func TestAModelLoadsDespiteABadProjectorAndUnloadsWhenIdle(t *testing.T) {
	f := newFixture(t)
	spec, client := f.spec("a.gguf"), f.client()
	spec.IdleUnload, spec.ThinkingTokens, spec.Projector = 50*time.Millisecond, 64, filepath.Join(f.dir.Models(), "mmproj.gguf")
	testenv.Write(t, spec.Projector, "GGUF")
	loaded, err := client.Load(t.Context(), spec, Urgent)
	if err != nil || loaded.IgnoresTools {
		t.Fatalf("%+v, %v", loaded, err)
	}
	testenv.Eventually(t, "the server is gone", func() bool { return len(testenv.Find(t, "-m "+spec.Model)) == 0 })
	if again, err := client.Load(t.Context(), spec, Urgent); again != loaded {
		t.Errorf("loading again: %+v, %v", again, err)
	}
}

func TestATemplateThatLeavesOutCallsIsReportedAndBackgroundWorkLoadsNothingOnBattery(t *testing.T) {
	f := newFixture(t)
	spec := f.spec("a.gguf")
	template, wrapper := filepath.Join(string(f.dir), "plain.jinja"), filepath.Join(string(f.dir), "llama-server")
	testenv.Write(t, template, "{% for t in tools or [] %}{{ t.function.name }}{% endfor %}{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}assistant:")
	testenv.Write(t, wrapper, "#!/bin/sh\nexec '"+spec.Program+"' \"$@\" --chat-template-file '"+template+"'\n")
	testenv.Must(t, os.Chmod(wrapper, 0o755))
	spec.Program = wrapper
	k := &keeper{dir: f.dir, token: "key", ctx: t.Context(), onBattery: func(context.Context) bool { return true }}
	t.Cleanup(k.stopServer)
	for _, step := range []struct{ path, priority, says string }{
		{"/load", "optional", "on battery"}, {"/load", "unattended", `"ignoresTools":true`}, {"/health", "optional", `"ok"`},
	} {
		request, response := httptest.NewRequest(http.MethodGet, step.path, nil), httptest.NewRecorder()
		encoded, _ := json.Marshal(spec)
		request.Header = http.Header{"Authorization": {"Bearer key"}, specHeader: {base64.StdEncoding.EncodeToString(encoded)}, priorityHeader: {step.priority}}
		if k.ServeHTTP(response, request); !strings.Contains(response.Body.String(), step.says) {
			t.Errorf("%+v: %s", step, response.Body)
		}
	}
}
