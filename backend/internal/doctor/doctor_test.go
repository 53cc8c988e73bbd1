package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osagent/backend/internal/config"
	"osagent/internal/testenv"
)

func TestACheckThatHangsIsReported(t *testing.T) {
	hang := func(context.Context) (string, string) { <-t.Context().Done(); return "", "" }
	checks := runAll(t.Context(), []test{{name: "stuck", run: hang}}, time.Millisecond)
	if checks[0].OK || !strings.Contains(checks[0].Detail, "did not finish") {
		t.Errorf("checks = %+v", checks)
	}
}

func TestEachSystemGetsItsOwnAdvice(t *testing.T) {
	environment := map[string]string{"ProgramFiles(x86)": `C:\Apps`, "WAYLAND_DISPLAY": "wayland-0"}
	for system, parts := range map[string][]string{
		"darwin":  {"xcode-select", "Google Chrome.app"},
		"windows": {"winget", `C:\Apps\Microsoft\Edge\Application\msedge.exe`},
		"linux":   {"apt install wl-clipboard", "[wl-copy]"},
	} {
		all := fmt.Sprint(programs(system, func(name string) string { return environment[name] }))
		for _, part := range parts {
			if !strings.Contains(all, part) || system != "linux" && strings.Contains(all, "apt") {
				t.Errorf("%s lacks %s: %s", system, part, all)
			}
		}
	}
}

func TestBrokenExtensionsAreNamed(t *testing.T) {
	p := Patient{Dir: testenv.DataDir(t)}
	if tests := p.extensions(); len(tests) > 0 {
		t.Errorf("with none: %+v", tests)
	}
	testenv.Write(t, p.Dir.Config(), `{"mcpServers": {"fine": {"command": "true"}, "blank": {}}, "hooks": {"preToolUse": ["true", {}]}}`)
	testenv.Write(t, filepath.Join(string(p.Dir), ".tools", "torn", "manifest.json"), `{`)
	p.Settings, p.SettingsProblem = config.Load(p.Dir)
	checks := runAll(t.Context(), p.extensions(), time.Minute)
	for i, want := range []string{"blank: ", "torn: manifest.json", "Hook 2 is broken"} {
		if checks[i].OK || checks[i].Optional != (i < 2) || !strings.HasPrefix(checks[i].Detail, want) {
			t.Errorf("want %q: %+v", want, checks[i])
		}
	}
}
