package hooks

import (
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func written(t *testing.T, hooks string) (*Session, []Hook) {
	s := &Session{Dir: testenv.DataDir(t), Observers: &Observers{}}
	testenv.Write(t, s.Dir.Config(), `{"hooks": `+hooks+`}`)
	all, err := Book{s.Dir}.read()
	testenv.Must(t, err)
	return s, all
}

var listing = agent.Call{ID: "1", Name: "bash", Arguments: json.RawMessage(`{"command":"\u006cs > a"}`)}

func TestAHookThatFailsOrIsBrokenBlocks(t *testing.T) {
	for hooks, want := range map[string]string{
		`{"preToolUse": "true"}`:                                                    "",
		`{"preToolUse": ["echo '{\"allow\": true}'"]}`:                              "",
		`{"preToolUse": [{"command": "false", "tools": ["git_*"]}]}`:                "",
		`{"preToolUse": [{"command": "false", "enabled": false}]}`:                  "",
		`{"preToolUse": [{"command": "false", "observe": true}]}`:                   "",
		`{"onTurnEnd": 7, "onSomething": "false"}`:                                  "",
		`{"preToolUse": "grep -q 'ls > a' && { echo not ls >&2; exit 2; }"}`:        "blocked it: not ls",
		`{"PreToolUse": "echo '{\"allow\": false, \"blockedReason\": \"never\"}'"}`: "blocked it: never",
		`{"preToolUse": ["true", "echo oops >&2; exit 1"]}`:                         "failed: exit code 1: oops",
		`{"preToolUse": "false", "preToolUse": "true"}`:                             "exit code 1",
		`{"preToolUse": [["absent-program"]]}`:                                      "not found",
		`{"preToolUse": "echo yes"}`:                                                "must print nothing",
		`{"preToolUse": "echo '{\"decision\": \"deny\"}'"}`:                         "must print nothing",
		`{"preToolUse": [{"command": "sleep 60", "timeoutSeconds": 1}]}`:            "timed out after 1 s",
		`{"preToolUse": [{"command": "true", "matcher": "Bash"}]}`:                  `has no "matcher"`,
		`{"preToolUse": [{"command": "true", "tools": "bash|script"}]}`:             "list of names",
		`{"beforeTool": "true"}`:                                                    "there is no event",
		`{"postToolUse": [{}]}`:                                                     "postToolUse hook is broken",
		`["true"]`:                                                                  "must be an object",
	} {
		s, all := written(t, hooks)
		if got := s.before(t.Context(), all, listing).Block; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: %q", hooks, got)
		}
		s.Observers.Close()
	}
}

func TestEachHookSeesWhatTheLastMadeOfACall(t *testing.T) {
	s, all := written(t, `{"preToolUse": ["echo '{\"modifiedArguments\": {\"command\": \"pwd\"}}'", "grep -q pwd"]}`)
	if verdict := s.before(t.Context(), all, listing); verdict.Block != "" || string(verdict.Arguments) != `{"command": "pwd"}` {
		t.Errorf("verdict = %+v", verdict)
	}
}

func TestAResultIsWithheldUnlessItsHookWorks(t *testing.T) {
	for command, want := range map[string]string{
		"grep -q '\"result\":\"secret\"'":       "secret",
		`echo '{"modifiedResult": "***"}'`:      "***",
		"cat; exit 1":                           "withheld",
		"cat >&2; exit 1":                       "withheld",
		"cat":                                   "withheld",
		"echo too private >&2; cat; exit 2":     "withheld its result: too private",
		`echo '{"modifiedArguments": {"a":1}}'`: "withheld",
	} {
		entry, _ := json.Marshal(command)
		s, all := written(t, `{"postToolUse": `+string(entry)+`}`)
		got := s.after(t.Context(), all, listing, agent.Result{Status: agent.Succeeded, Content: "secret"}, 0).Content
		if !strings.Contains(got, want) || want != "secret" && strings.Contains(got, "secret") {
			t.Errorf("%s: %s", command, got)
		}
	}
}

func TestObserversAreReportedAndEndWithUs(t *testing.T) {
	defer func(usual time.Duration) { lastChance = usual }(lastChance)
	s, all := written(t, `{"onCompaction": "grep -o 'tokensAfter\":5' >&2; exit 1", "onPreModel": "`+testenv.UniqueSleep()+`"}`)
	s.observeAgent(all, agent.Compaction{TokensAfter: 5})
	testenv.Eventually(t, "it has failed", func() bool { return len(Problems(s.Dir, all)) == 1 })
	s.observeAgent(all, agent.PreModel{})
	lastChance = 100 * time.Millisecond
	s.Observers.Close()
	if got := strings.Join(Problems(s.Dir, all), "\n"); !strings.Contains(got, `exit code 1: tokensAfter":5`) || !strings.Contains(got, errQuit.Error()) {
		t.Errorf("problems: %s", got)
	}
}

func TestChangesKeepTheOtherHooksAndTheComments(t *testing.T) {
	s, _ := written(t, "{\n\"onTurnEnd\": \"a\", // first\n\"preToolUse\": [\n// second\n\"b\",\n[\"c\", \"d\"] // third\n]}")
	book := Book{s.Dir}
	testenv.Must(t, book.Enable(3, false))
	removed, err := book.Remove(2)
	testenv.Must(t, errors.Join(err, book.Add(protocol.NewHook{Event: "onTurnEnd", Command: "e"}), book.Add(protocol.NewHook{Event: "pre_tool_use", Command: "f"})))
	if book.Add(protocol.NewHook{Event: PreTool, Command: " "}) == nil || !errors.Is(book.Enable(9, true), config.ErrNoHook) {
		t.Error("a bad change was taken")
	}
	list, err := book.List()
	testenv.Must(t, err)
	got := removed.Command + ":"
	for _, hook := range list {
		got += " " + hook.Command + map[bool]string{false: "(off)"}[hook.Enabled] + hook.Problem
	}
	if text := testenv.Read(t, s.Dir.Config()); got != "b: a e c d(off) f" || strings.Count(text, "//") != 3 {
		t.Errorf("%s, from %s", got, text)
	}
}

func TestWindowsUsesThePowerShellThatItHas(t *testing.T) {
	without := func(string) (string, error) { return "", exec.ErrNotFound }
	if argv := shellFor("windows", without, "exit 2"); argv[0] != "powershell" || argv[len(argv)-1] != "exit 2" {
		t.Errorf("argv = %q", argv)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"preToolUse": ["a", {"command": ["b"], "tools": "c", "observe": true}]}`, `{"modifiedArguments": {}}`)
	f.Add(`[null]`, `{"allow": false}`)
	f.Fuzz(func(t *testing.T, hooks, printed string) {
		var settings config.Hooks
		_ = json.Unmarshal([]byte(hooks), &settings)
		for _, h := range Parse(settings) {
			if h.Problem == "" && (h.when == "" || h.Command == "" || h.TimeoutSeconds < 1) {
				t.Errorf("took %+v", h)
			}
		}
		if a, err := parseAnswer(PreTool, printed); err == nil && a.ModifiedArguments != nil && json.Unmarshal(a.ModifiedArguments, new(map[string]json.RawMessage)) != nil {
			t.Errorf("took %s", a.ModifiedArguments)
		}
	})
}
