package doctor

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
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
