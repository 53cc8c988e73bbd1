package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestAskPrintsOnlyTheAnswer(t *testing.T) {
	w := newWorld(t, func(s *modeltest.Stream) {
		s.Text("Let me look.")
		modeltest.Bash("echo made > made.txt; echo no > ../outside.txt")(s)
	}, modeltest.Say("Done \x1b]0;title\a"))
	testenv.Must(t, os.Remove(w.data.Config()))
	w.osagent("ask", "make", "it", "--model-url", w.model.URL).want(0, `Done \x1b]0;title\a`+"\n", "Let me look.\n› bash echo made")
	if testenv.Read(t, filepath.Join(w.work, "made.txt")) != "made\n" || testenv.Exists(filepath.Join(w.home, "outside.txt")) {
		t.Error("the command did not run, or ran outside the sandbox")
	}
	if told := w.model.LastRequest().Last(); !strings.HasPrefix(told, "[FAILED — exit code 1]") || !strings.Contains(told, "[Sandbox:") {
		t.Errorf("the model was told %q", told)
	}
}

func TestAskExitStatuses(t *testing.T) {
	w := newWorld(t, modeltest.Fail(401, `{"error":{"message":"bad key"}}`))
	w.osagent("ask", "hi").want(1, "", "refused the API key: bad key. Enter the right key")
	w.osagent("ask", "--file", "absent.txt", "hi").want(1, "", "cannot attach")
	w.osagent("--model", "absent.gguf", "ask", "hi").want(1, "", "no model file")
	for says, arguments := range map[string][]string{
		"unexpected argument":         {"aks", "hi"},
		"say what to do":              {"ask", " "},
		`did you mean "--continue"`:   {"ask", "--contnue", "hi"},
		"is not a policy":             {"--policy", "yolo", "ask", "hi"},
		"is not a web address":        {"--model-url", "localhost", "ask", "hi"},
		"cannot go with --no-save":    {"ask", "--continue", "--no-save", "hi"},
		"--gateway-port: expected a ": {"serve", "--gateway-port", "99999"},
	} {
		w.osagent(arguments...).want(2, "", says)
	}
	testenv.Write(t, w.data.Config(), "{\n\n oops }")
	w.osagent("ask", "hi").want(1, "", "config.json: line 3")
	testenv.Must(t, os.Remove(w.data.Config()))
	w.osagent("ask", "hi").want(1, "", "there is no model yet. Pass --model")
}

func TestAskContinuesThisFoldersChatAndNoSaveKeepsNone(t *testing.T) {
	w := newWorld(t, modeltest.Say("one"), modeltest.Bash("touch /tmp/x"), modeltest.Say("unsaved"), modeltest.Say("two"))
	w.osagent("ask", "--continue", "first").want(0, "one\n", "no earlier chat")
	w.osagent("ask", "--no-save", "aside").want(0, "unsaved\n", "")
	w.osagent("ask", "--continue", "second").want(0, "two\n", "")
	requests := w.model.Requests()
	if last := requests[3]; !strings.HasPrefix(last.Raw, strings.TrimRight(requests[0].Raw, "]}\n")) || !strings.HasSuffix(last.Last(), "second") || len(last.Messages) != 4 {
		t.Errorf("the last request does not extend the first: %s", last.Raw)
	}
	if sessions, _ := os.ReadDir(filepath.Join(string(w.data), "sessions")); len(sessions) != 1 || len(w.serve().chats()) != 1 {
		t.Errorf("sessions = %v", sessions)
	}
}

func TestAskInTheHomeFolderUsesAScratchOne(t *testing.T) {
	w := newWorld(t, modeltest.Call("write_file", `{"path":"a.txt","content":"a"}`), modeltest.Say("ok"))
	ask := w.osagent("ask", "write")
	ask.Dir = w.home
	ask.want(0, "ok\n", "scratch folder: "+string(w.data))
	if written, _ := filepath.Glob(filepath.Join(string(w.data), "sessions/*/workspace/a.txt")); len(written) != 1 || testenv.Exists(filepath.Join(w.home, "a.txt")) {
		t.Errorf("written = %v", written)
	}
}

func TestAskAttachesByRealPathButNeverASecret(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a, b.txt") // under /tmp, which the sandbox replaces
	w := newWorld(t, modeltest.Bash("cat '"+file+"'"), modeltest.Say("ok"))
	testenv.Write(t, file, "attached text")
	testenv.Must(t, os.Symlink(file, filepath.Join(w.work, "link, 1")))
	w.osagent("ask", "--file", "link, 1", "read it").want(0, "ok\n", "")
	if requests := w.model.Requests(); !strings.Contains(requests[0].Last(), "[Attached: "+file+"]") || requests[1].Last() != "[OK]\nattached text" {
		t.Errorf("the model got %q, then %q", requests[0].Last(), requests[1].Last())
	}
	w.osagent("ask", "--file", w.data.Config(), "read it").want(1, "", "private data")
}

func TestAskJSON(t *testing.T) {
	w := newWorld(t, modeltest.Bash("echo 1"), modeltest.Say("ok"))
	ask := w.osagent("ask", "--json", "go").start()
	ask.wait()
	var kinds []string
	for line := range strings.Lines(ask.stdout.String()) {
		var event protocol.Tagged[protocol.Event]
		testenv.Must(t, json.Unmarshal([]byte(line), &event))
		if entry, ok := event.Value.(protocol.Entry); ok {
			kinds = append(kinds, entry.Body.Value.Tag())
		}
	}
	if !slices.Equal(kinds, strings.Fields("run_started user reply intent outcome result reply receipt run_ended")) {
		t.Errorf("entries = %q", kinds)
	}
}

func TestASavedKeyGoesOnlyToItsOwnServer(t *testing.T) {
	w, other := newWorld(t, modeltest.Say("ok")), modeltest.Start(t, modeltest.Say("ok"))
	testenv.Write(t, w.data.Config(), `{"model": {"url": "`+w.model.URL+`", "apiKey": "saved"}}`)
	w.osagent("--model-url", w.model.URL, "ask", "hi").want(0, "ok\n", "")
	w.osagent("--model-url", other.URL, "ask", "hi").want(0, "ok\n", "")
	if own, foreign := w.model.LastRequest().Header.Get("Authorization"), other.LastRequest().Header.Get("Authorization"); own != "Bearer saved" || foreign != "" {
		t.Errorf("its own server got %q, another %q", own, foreign)
	}
}

func TestWithNoTerminalAnApprovalIsDeniedAndTheModelToldWhy(t *testing.T) {
	w := newWorld(t, modeltest.Bash("touch made"), modeltest.Say("I could not"))
	w.osagent("--policy", "confirm", "ask", "go").want(0, "I could not\n", "not run")
	if told := w.model.LastRequest().Last(); !strings.Contains(told, "no terminal to ask on") || testenv.Exists(filepath.Join(w.work, "made")) {
		t.Errorf("the model was told %q", told)
	}
}

// Inside an outer sandbox that forbids user namespaces, as Ubuntu's AppArmor does.
func TestWhereBubblewrapIsRefusedLandlockConfines(t *testing.T) {
	w := newWorld(t, modeltest.Bash("touch made ../escaped; git init -q; echo x > .git/hooks/pre-commit"), modeltest.Say("ok"))
	ask := w.command(testenv.Program(t, "bwrap"), "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--dev-bind", "/", "/", w.program("osagent"), "ask", "--json", "go").start()
	if ask.wait() != 0 || !strings.Contains(ask.stdout.String(), `"sandbox":"landlock"`) {
		t.Fatalf("it said %s", &ask.stdout)
	}
	for name, want := range map[string]bool{"made": true, "../escaped": false, ".git/config": true, ".git/hooks/pre-commit": false} {
		if testenv.Exists(filepath.Join(w.work, name)) != want {
			t.Errorf("%s exists: %v", name, !want)
		}
	}
}

func TestQuestionsOnATerminal(t *testing.T) {
	w := newWorld(t, modeltest.Bash("touch yes"), modeltest.Bash("touch no"), modeltest.Bash("touch late"), modeltest.Say("The end"))
	w.configure(`"agent": {"maxToolCalls": 2}`)
	ask := w.osagent("--no-sandbox", "ask", "go")
	ask.converse("command: touch yes", "y", "command: touch no", "", "limit of 2 tool calls. Go on?", "n")
	ask.awaitStderr("The end")
	ask.want(0, "", "the sandbox is turned off")
	if made, _ := os.ReadDir(w.work); len(made) != 1 || made[0].Name() != "yes" || len(w.model.LastRequest().Tools) > 0 {
		t.Errorf("made %v; the last turn had %d tools", made, len(w.model.LastRequest().Tools))
	}
}

func TestAskNeverContinuesTheOverlaysScratchChat(t *testing.T) {
	w := newWorld(t, modeltest.Say("one"), modeltest.Say("overlay"), modeltest.Say("two"))
	w.work = w.home
	w.osagent("ask", "first").want(0, "one\n", "")
	w.serve().startChat("private")
	testenv.Eventually(t, "the overlay's run begins", func() bool { return len(w.model.Requests()) == 2 })
	w.osagent("ask", "--continue", "second").want(0, "two\n", "")
	if sent := w.model.LastRequest().Raw; strings.Contains(sent, "private") || !strings.Contains(sent, "first") {
		t.Errorf("sent %s", sent)
	}
}

func TestEvalFromTheTerminal(t *testing.T) {
	w := newWorld(t, modeltest.Say("Paris"), modeltest.Say("Lyon"))
	table := w.osagent("eval", "--only", "plain-capital").start()
	if table.wait() != 0 || !strings.Contains(table.stdout.String(), "tuned  1 of 1 (100%)") || !strings.Contains(table.stderr.String(), "[1/1] pass plain-capital (1 step") {
		t.Errorf("it said %s%s", &table.stderr, &table.stdout)
	}
	w.prints(`"falseClaims":1`, "eval", "--only", "plain-capital", "--json")
	w.osagent("eval", "--only", "plain-capital", "--set", "aside").want(1, "", "no task fits")
	w.osagent("eval", "--tasks", "absent").want(1, "", "cannot read the tasks in absent: no such file")
}

func TestAReplyThatWasNudgedIsNotTheAnswer(t *testing.T) {
	w := newWorld(t, modeltest.Say("Please use read_file."), modeltest.Bash("true"), modeltest.Say("Read"))
	w.osagent("ask", "read it").want(0, "Read\n", "Please use read_file.")
}
