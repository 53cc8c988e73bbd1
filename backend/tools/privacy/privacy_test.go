package privacy

import (
	"os"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/internal/testenv"
)

func newWorld(t *testing.T) *tooltest.World {
	w := tooltest.New(t)
	w.Tools = New(w.FS(), Options{})
	return w
}

func TestDetectGroupsAndMasks(t *testing.T) {
	w := newWorld(t)
	w.Write("a.csv", "first@example.com\r\n4111111111111111\r\nsecond@example.com,EMP-123456\r\n")
	w.Write(".env", "K=ghp_"+strings.Repeat("x", 36))
	w.Write(".gitignore", ".env")
	w.Write("scan.pdf", "%PDF-1.4")
	w.Call("detect_pii", `{"path":".","custom_rules":[{"name":"staff id","pattern":"EMP-\\d+"}]}`).Lists(
		".env: SECRET (1): line 1 ghp_***", "a.csv: CARD (1): line 2 ***1111",
		"a.csv: EMAIL (2): line 1 f***@example.com, line 3 s***@example.com", "a.csv: STAFF_ID (1): line 3 EM***",
	).Says("5 findings in 2 files", "Names and street addresses are not detected", "not read: scan.pdf")
	w.Call("detect_pii", `{"path":"scan.pdf"}`).Fails("Not plain text")
	w.Call("detect_pii", `{"path":"~/.ssh"}`).Fails("hidden")
	w.Call("detect_pii", `{"path":".","custom_rules":[{"name":"x","pattern":"(?=a)"}]}`).Fails("not a valid regex")
	w.Call("detect_pii", `{"path":".","custom_rules":[{"name":"x","pattern":"a*"}]}`).Fails("no text at all")
}

func TestRedactKeepsEveryOtherByte(t *testing.T) {
	w := newWorld(t)
	wide := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for before, after := range map[string]string{
		"caf\xe9\r\nperson@example.com\nx\r": "caf\xe9\r\n[REDACTED EMAIL]\nx\r",
		"\uFEFFperson@example.com id=7\r\n":  "\uFEFF[REDACTED EMAIL] [REDACTED ID]\r\n",
		wide("a person@example.com\r\n"):     wide("a [REDACTED EMAIL]\r\n"),
	} {
		w.Write("f", before)
		arguments := `{"path":"f","custom_rules":[{"name":"id","pattern":"id=.*"}]`
		w.Call("redact_file", arguments+`,"dry_run":true}`).Says("[REDACTED EMAIL]").Omits("person@")
		if effects := w.Declared("redact_file", arguments+"}"); effects.Risk != agent.Mutating || effects.Writes[0] != w.Path("f") ||
			!strings.Contains(effects.Preview().Diff, "p***@example.com") || w.Read("f") != before {
			t.Errorf("declared %+v", effects)
		}
		if w.Call("redact_file", arguments+"}").Says("EMAIL: 1.", "not detected").Omits("person@"); w.Read("f") != after {
			t.Errorf("%q became %q", before, w.Read("f"))
		}
	}
	before, err := os.Stat(w.Path("f"))
	testenv.Must(t, err)
	w.Call("redact_file", `{"path":"f"}`).Says("nothing found")
	if after, _ := os.Stat(w.Path("f")); !os.SameFile(before, after) {
		t.Error("a file with nothing to redact was written")
	}
}
