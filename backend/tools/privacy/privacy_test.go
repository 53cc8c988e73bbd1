package privacy

import (
	"os"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/tools/internal/tooltest"
	"osagent/internal/testenv"
)

func newWorld(t *testing.T) *tooltest.World {
	w := tooltest.New(t)
	w.Tools = New(w.FS(), Options{})
	return w
}

func redacted(t *testing.T, text string) string {
	return substitute(text, scan(t.Context(), text, builtIn()), func(f finding) string { return "<" + f.category + ">" })
}

func TestWhatIsFound(t *testing.T) {
	keyBlock := "-----BEGIN RSA PRIVATE" + " KEY-----\r\nProc-Type: 4\r\nAAAA\r\n-----END RSA PRIVATE KEY-----"
	for text, want := range map[string]string{
		"'a.b+c@example.co.uk', josé.o'x@exämple.org.":                           "'<EMAIL>', <EMAIL>.",
		"+44 20 7946 0958; +1 (202) 555-0143; +12025550143":                      "<PHONE>; <PHONE>; <PHONE>",
		"(202) 555-0143,202.555.0143,202\u2013555\u20130143":                     "<PHONE>,<PHONE>,<PHONE>",
		"020 7946 0958 or 01 99 00 12 34 or 030/23125123":                        "<PHONE> or <PHONE> or <PHONE>",
		"\x1b[32m4111111111111111\x1b[0m \x1b[1ma@example.com":                   "\x1b[32m<CARD>\x1b[0m \x1b[1m<EMAIL>",
		`"to\na@example.com\t202-555-0143"`:                                      `"to\n<EMAIL>\t<PHONE>"`,
		"Phone: 2025550143":                                                      "Phone: <PHONE>",
		"202-555-0143 202-555-0144":                                              "<PHONE> <PHONE>",
		"4111 1111 1111 1111 12/29, 378282246310005":                             "<CARD> 12/29, <CARD>",
		"1999 5555-5555-5555-4444 123;4111\u00a01111\u00a01111\u00a01111":        "1999 <CARD> 123;<CARD>",
		"DE89 3704 0044 0532 0130 00 EUR, gb82west12345698765432":                "<IBAN> EUR, <IBAN>",
		"078-05-1120, SSN: 078051120":                                            "<SSN>, SSN: <SSN>",
		"192.0.2.7:80, [2001:db8::1]:443, from 2001:db8::2: no":                  "<IP>:80, [<IP>]:443, from <IP>: no",
		"key=AKIA" + strings.Repeat("X", 16):                                     "key=<SECRET>",
		"ghp_" + strings.Repeat("x", 36) + " sk-proj-" + strings.Repeat("x", 30): "<SECRET> <SECRET>",
		"postgres://app:hunter2@db/x":                                            "postgres://app:<SECRET>@db/x",
		"a\n" + keyBlock + "\nb":                                                 "a\n<SECRET>\nb",
	} {
		if got := redacted(t, text); got != want {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func TestWhatIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"4111 1111 1111 1112", "0.4111111111111111", "1700000000004", "DE89 3704", "DE88370400440532013000", "DE893704004405320130001",
		"000-12-3456 900-12-3456 1-078-05-1120", "2024-01-15 10:30:00+01:00", "01.02.2024 10:30", "03/04/24 10 45", "2024-01-02 030405",
		"1.2.3.4.5 v1.2.3.4 999.1.1.1 127.0.0.1 255.255.255.0", "std::vector a[::2] 12:30:45 00:1a:2b:3c:4d:5e", "logo@2x.png react@19.3.1",
		"+51.5073509", "1 234 567.89", "02134-1234", "550e8400-e29b-41d4-a716-446655440000", "task-abcdefghijklmnopqrstuvwxyzabcdefghij", "978-0-306-40615-7",
	} {
		if got := redacted(t, text); got != text {
			t.Errorf("%q: %q", text, got)
		}
	}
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

func FuzzScan(f *testing.F) {
	f.Add("a@example.com +44 (0)20 7946 0958 4111 1111 1111 1111 DE89 3704 0044 0532 0130 00 ::ffff:192.0.2.1 tel 078-05-1120")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, found := range scan(t.Context(), text, builtIn()) {
			if found.start < end || found.end <= found.start || found.end > len(text) {
				t.Fatalf("%+v follows %d", found, end)
			}
			if end = found.end; !strings.Contains(mask(found.category, text[found.start:end]), "***") {
				t.Errorf("%+v is not masked", found)
			}
		}
	})
}
