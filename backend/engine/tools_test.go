package engine_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestBashResults(t *testing.T) {
	f := newFixture(t, "")
	for arguments, want := range map[string]string{
		`{"command":"true"}`:                                "[OK]",
		`{"command":"printf '\\e[31mred\\e[0m\\xff\\n'"}`:   "[OK]\nred\uFFFD",
		`{"command":"echo no >&2; (exit 3)"}`:               "[FAILED — exit code 3]\nno",
		`{"command":"sleep 300","timeout":1}`:               "[TIMED OUT — 1s]\nIt was killed, with anything started by &. Set a longer timeout, or background, if it needs one.",
		`{"command":"true","timeout":99999999999999999999}`: `{"ok":false`,
		`{"command":"true","timeout":-1}`:                   `{"ok":false,"error":"timeout is in seconds`,
	} {
		if got := f.use("bash", arguments).Content; got != want && (want[0] != '{' || !strings.HasPrefix(got, want)) {
			t.Errorf("%s: %q", arguments, got)
		}
	}
}

func TestBashStreamsAndStops(t *testing.T) {
	f := newFixture(t, "", modeltest.Bash("echo early; sleep 300"))
	f.send("go")
	f.until(func(event protocol.Event) bool {
		delta, _ := event.(protocol.OutputDelta)
		snapshot, _ := event.(protocol.Snapshot)
		return delta.Delta+snapshot.Live.Output["call_0_0"] == "early\n"
	})
	testenv.Must(t, f.Stop(f.chat))
	if end := await[protocol.RunEnded](f); end.Status != protocol.Stopped || all[protocol.ToolResult](f)[0].Content != "[STOPPED by the user]\nearly" {
		t.Errorf("log = %+v", f.log)
	}
}

func TestLongOutputIsCutForTheModelAndWholeOnDisk(t *testing.T) {
	f := newFixture(t, `"agent": {"contextWindowSize": 8192}`)
	got := f.use("bash", `{"command":"seq 1 5000000"}`).Content
	saved := regexp.MustCompile(`5000000 lines, \d+ bytes in all in (\S+)`).FindStringSubmatch(got)
	if len(got) > 8500 || !strings.HasPrefix(got, "[OK]\n1\n2\n") || !strings.HasSuffix(got, "\n5000000") || saved == nil {
		t.Fatalf("%d bytes: %s", len(got), got)
	}
	if check := f.use("bash", `{"command":"seq 1 5000000 | cmp - `+saved[1]+`"}`).Content; check != "[OK]" {
		t.Errorf("the saved output: %s", check)
	}
}

func TestReadFile(t *testing.T) {
	f := newFixture(t, `"agent": {"contextWindowSize": 1024000}`)
	for name, content := range map[string]string{
		"dos": "\xef\xbb\xbfa\r\nb\r\nc", "latin": "caf\xe9\n", "sub/empty": "", "sub/deeper/x": "", "program": "\x7fELF\x00\x00",
		"many": strings.Repeat("123456789\n", 5000), "wide": strings.Repeat("é", 20000) + "\nnext",
	} {
		testenv.Write(t, f.path(name), content)
	}
	testenv.Write(t, f.path("huge"), "")
	testenv.Must(t, os.Truncate(f.path("huge"), 65<<20))
	for arguments, ending := range map[string]string{
		`{"path":"dos"}`:                      "a\nb\nc",
		`{"path":"dos","offset":2,"limit":1}`: "b\n[Lines 2-2 of 3. Continue with offset=3.]",
		`{"path":"dos","offset":4}`:           `dos has 3 lines"}`,
		`{"path":"latin"}`:                    "café\n[Not UTF-8; read as Windows-1252.]",
		`{"path":"sub/empty"}`:                "[Empty.]",
		`{"path":"sub"}`:                      "deeper/\nempty",
		`{"path":"many"}`:                     "[Lines 1-1600 of 5000. Continue with offset=1601.]",
		`{"path":"wide"}`:                     "é\n[Line 1 is cut: it has 40001 bytes. Use bash for the rest.]\n[Lines 1-1 of 2. Continue with offset=2.]",
		`{"path":"program"}`:                  `not a text file (6 bytes); use bash to inspect it"}`,
		`{"path":"huge"}`:                     `use bash (head, tail, grep, sed) on it"}`,
		`{"path":"absent"}`:                   `absent: no such file or directory"}`,
	} {
		if got := f.use("read_file", arguments).Content; !strings.HasSuffix(got, ending) || strings.HasPrefix(got, "\uFEFF") {
			t.Errorf("%s: …%q", arguments, got[max(len(got)-200, 0):])
		}
	}
}

func TestChangesLeaveEveryOtherByteAlone(t *testing.T) {
	f := newFixture(t, "")
	for _, c := range []struct{ before, tool, arguments, after, says string }{
		{"a\r\nb\r\n", "edit_file", `"old_str":"b","new_str":"x\ny"`, "a\r\nx\r\ny\r\n", `"ok":true`},
		{"a\r\nb\nc\r\n", "edit_file", `"old_str":"\nb","new_str":""`, "a\nc\r\n", `"ok":true`},
		{"a\rb\r", "edit_file", `"old_str":"a\nb","new_str":"c\nd"`, "c\rd\r", `"ok":true`},
		{"\xef\xbb\xbfv=1", "edit_file", `"old_str":"v=1","new_str":"v=2"`, "\xef\xbb\xbfv=2", "with a BOM"},
		{"caf\xe9\nx=1", "edit_file", `"old_str":"x","new_str":"é"`, "caf\xe9\n\xe9=1", "Windows-1252"},
		{"caf\xe9\nx=1", "edit_file", `"old_str":"x","new_str":"中"`, "", "which has no"},
		{"\xff\xfe\xe9\x00x\x00", "edit_file", `"old_str":"x","new_str":"y"`, "\xff\xfe\xe9\x00y\x00", "UTF-16LE"},
		{"\xff\xfe\x00\xd8x\x00", "edit_file", `"old_str":"x","new_str":"y"`, "", "damaged"},
		{"x\ny\nx\n", "edit_file", `"old_str":"x","new_str":"z"`, "", "on lines 1, 3"},
		{"if a {\r\n\tb()\r\n}\r\n", "edit_file", `"old_str":"    b()\n","new_str":"    for {\n        c()\n    }\n"`, "if a {\r\n\tfor {\r\n\t\tc()\r\n\t}\r\n}\r\n", `"ok":true`},
		{"a:  \n  b: 1\n", "edit_file", `"old_str":"a:\n    b: 1","new_str":"a:\n    b: 2"`, "a:\n  b: 2\n", `"ok":true`},
		{"a:\n  b: 1\n", "edit_file", `"old_str":"    b: 1","new_str":"    b:\n        c: 1"`, "", "indented differently"},
		{"a\n\tb\n", "edit_file", `"old_str":"a\nb","new_str":"a\nc"`, "", "indented differently"},
		{"\tb\na\n\t\tb\n", "edit_file", `"old_str":"    b","new_str":"    c"`, "", "on lines 1, 3"},
		{"aaa", "edit_file", `"old_str":"aa","new_str":"z"`, "", "more than once"},
		{"x\r\ny\r\nx\r\n", "edit_file", `"old_str":"x\n","new_str":"","replace_all":true`, "y\r\n", `"replacements":2`},
		{"x", "edit_file", `"old_str":"q","new_str":"z"`, "", "is not in"},
		{"x", "edit_file", `"old_str":"","new_str":"z"`, "", "old_str is empty"},
		{"x\n", "edit_file", `"old_str":"x","new_str":"z","dry_run":true`, "", `-x\n+z`},
		{"\xef\xbb\xbfold\r\n", "write_file", `"content":"a\nb\n"`, "\xef\xbb\xbfa\r\nb\r\n", "CRLF"},
		{"\x89PNG\x00\x00", "write_file", `"content":"a"`, "", "would destroy it"},
		{"caf\xe9", "write_file", `"content":"日本"`, "日本", `"overwrote":true`},
		{"x", "write_file", `"dry_run":false`, "", "missing content"},
	} {
		testenv.Write(t, f.path("file"), c.before)
		result := f.use(c.tool, `{"path":"file",`+c.arguments+`}`)
		if c.after == "" {
			c.after = c.before
		}
		if got := testenv.Read(t, f.path("file")); got != c.after || !strings.Contains(result.Content, c.says) {
			t.Errorf("%q with %s: %q, %s", c.before, c.arguments, got, result.Content)
		}
	}
	if result := f.use("write_file", `{"path":"new/folder/file","content":"a\nb\n"}`); result.Summary != "new, 2 lines" || !strings.Contains(result.Diff, "+a\n+b") {
		t.Errorf("result = %+v", result)
	}
}

func TestFileToolsFollowTheShellsFolderAcrossARestart(t *testing.T) {
	f := newFixture(t, "")
	testenv.Write(t, f.path("README"), "mine")
	if got := f.use("bash", `{"command":"mkdir app; ln -s app link; cd link"}`).Content; got != "[OK]\n[Current folder, for all tools: "+f.path("link")+"]" {
		t.Errorf("the model was told %q", got)
	}
	f.restart()
	f.use("write_file", `{"path":"README","content":"new"}`)
	if got := f.use("bash", `{"command":"cat README; cd ..; exit"}`).Content; !strings.HasPrefix(got, "[OK]\nnew\n[That ended the shell") || testenv.Read(t, f.path("README")) != "mine" {
		t.Errorf("the model was told %q", got)
	}
}

func TestABackgroundJobRunsOnBetweenCommands(t *testing.T) {
	f := newFixture(t, "")
	f.use("bash", `{"command":"(until test -e go; do sleep 0.02; done; seq 1 100000; touch done) &"}`)
	testenv.Write(t, f.path("go"), "")
	testenv.Eventually(t, "the job ends", func() bool { return testenv.Exists(f.path("done")) })
	if got := f.use("bash", `{"command":"echo now"}`).Content; !strings.Contains(got, "now\n[Background jobs wrote") || !strings.Contains(got, "100000") {
		t.Errorf("the model was told %q", got)
	}
}

func TestTheSafetyHookIsOnUnderEverySetting(t *testing.T) {
	f := newFixture(t, `"tools": {"policy": "all"}, "sandbox": {"enabled": false}`)
	if result := f.use("bash", `{"command":"touch made; less made"}`); result.Status != protocol.CallBlocked || testenv.Exists(f.path("made")) {
		t.Errorf("result = %+v", result)
	}
}
