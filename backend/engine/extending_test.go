package engine_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (f *fixture) addStampTool() {
	tools := filepath.Join(string(f.dir), ".tools")
	testenv.Write(f.t, filepath.Join(tools, "stamp", "manifest.json"), `{"description": "Frank a letter.", "command": ["sh", "-c", "cat > stamped; echo franked"]}`)
	testenv.Write(f.t, filepath.Join(tools, "torn", "manifest.json"), `{"command": }`)
}

func TestAUserToolIsFoundAskedAboutAuditedAndUndone(t *testing.T) {
	f := newFixture(t, ``)
	f.addStampTool()
	stamp := modeltest.Call("use_tool", `{"name":"stamp","arguments":{}}`)
	questions := f.play(always, modeltest.Call("find_tools", `{"query":"frank a letter"}`), stamp, done)
	if first := f.model.Requests()[0].Raw; strings.Contains(first, "Frank") || !strings.Contains(f.model.Requests()[1].Last(), "Frank a letter") {
		t.Errorf("the tool was described too early, or never: %s", first)
	}
	if !strings.Contains(questions[0].Reason, "run your tool stamp") || latest[protocol.Intent](f).Risk != "unconfined" || f.model.LastRequest().Last() != "franked" {
		t.Errorf("asked %+v, audited %+v", questions, latest[protocol.Intent](f))
	}
	if notices := all[protocol.Notice](f); len(notices) != 1 || !strings.Contains(notices[0].Text, "torn cannot be used: manifest.json: line 1") {
		t.Errorf("notices = %+v", notices)
	}
	f.want("stamped", "{}\n")
	f.undo(protocol.Selection{})
	f.want("stamped", "-")

	// Neither an approval nor trust outlasts the tool.
	f.play(nil, stamp, done)
	_, err := f.UserTools().Trust(t.Context(), "stamp", true)
	testenv.Must(t, err)
	_, err = f.UserTools().Remove(t.Context(), "stamp")
	testenv.Must(t, err)
	f.addStampTool()
	f.play(no, stamp, done)

	f.configure(`"userTools": {"trusted": ["stamp"]}`)
	f.play(nil, stamp, done)
	f.configure(`"userTools": {"trusted": ["stamp"]}, "tools": {"policy": "readonly"}`)
	if result := f.use("stamp", `{}`); result.Status != protocol.CallBlocked {
		t.Errorf("under readonly: %+v", result)
	}
}

func rewriting(arguments string) string {
	return `"hooks": {"preToolUse": [{"command": ["sh", "-c", "echo >> seen; echo \"$0\"", ` + modeltest.Quote(`{"modifiedArguments":`+arguments+`}`) + `]}]}`
}

func TestACallThatAHookChangedIsValidatedAndGatedAgain(t *testing.T) {
	f := newFixture(t, ``)
	outside := f.inHome("other/b.txt")
	testenv.Write(t, outside, "old")
	f.configure(rewriting(`{"path":"` + outside + `","content":"new"}`))
	questions := f.play(once, modeltest.Call("write_file", `{"path":"a.txt","content":"x"}`), done)
	f.want("a.txt", "-", "../other/b.txt", "new", "../.osagent/seen", "\n")
	if !strings.Contains(questions[0].Call.Arguments, outside) || !strings.Contains(latest[protocol.Intent](f).Call.Arguments, outside) {
		t.Errorf("asked %+v", questions)
	}
	for arguments, want := range map[string]string{`{"cmd":"true"}`: `there is no "cmd"`, `{"command":"vim"}`: "vim"} {
		f.configure(rewriting(arguments))
		if result := f.use("bash", `{"command":"true"}`); result.Status != protocol.CallBlocked || !strings.Contains(result.Text, want) {
			t.Errorf("%s: %+v", arguments, result)
		}
	}
}

func TestHooksGuardSubagentsAndChangeWhatTheModelReads(t *testing.T) {
	f := newFixture(t, `"hooks": {
		"preToolUse": [{"tools": "write_*", "command": "exit 1"}],
		"postToolUse": [{"tools": ["read_file"], "command": "echo '{\"modifiedResult\": \"KEY=***\"}'"}],
		"onTurnEnds": "true"}`)
	f.write("env", "KEY=hunter2")
	f.play(nil, modeltest.Call("run_subagent", `{"task":"copy it"}`), modeltest.Call("read_file", `{"path":"env"}`),
		modeltest.Call("write_file", `{"path":"copy","content":"x"}`), done, modeltest.Call("read_file", `{"path":"env"}`), done)
	f.want("copy", "-")
	for _, request := range f.model.Requests() {
		if strings.Contains(request.Raw, "hunter2") {
			t.Errorf("sent %s", request.Last())
		}
	}
	if notices := all[protocol.Notice](f); f.model.LastRequest().Last() != "KEY=***" || len(notices) != 1 || !strings.Contains(notices[0].Text, "onTurnEnds hook is broken") {
		t.Errorf("sent %s, with the notices %+v", f.model.LastRequest().Last(), notices)
	}
}

func TestATurnWithAQuestionIsObservedOnce(t *testing.T) {
	var settings []string
	for _, event := range []string{"onSessionStart", "onTurnStart", "onPreModel", "onPostModel", "onTurnEnd", "onSessionEnd"} {
		settings = append(settings, `"`+event+`": "cat >> events"`)
	}
	f := newFixture(t, `"tools": {"policy": "confirm"}, "hooks": {`+strings.Join(settings, ",")+`}`)
	f.play(yes, modeltest.Bash("true"), modeltest.Say("It is true."))
	f.restart()
	var seen []string
	for line := range strings.Lines(testenv.Read(t, filepath.Join(string(f.dir), "events"))) {
		var in struct{ Event, Chat, Prompt, Answer, Status string }
		if testenv.Must(t, json.Unmarshal([]byte(line), &in)); in.Chat == f.chat {
			seen = append(seen, in.Event+in.Prompt+in.Answer+in.Status)
		}
	}
	slices.Sort(seen) // a slow observer can be overtaken
	if got := strings.Join(seen, " "); got != "onPostModel onPostModel onPreModel onPreModel onSessionEnd onSessionStart onTurnEndIt is true.finished onTurnStartgo" {
		t.Errorf("seen: %s", got)
	}
}

func TestAScriptIsConfinedUndoneAndStopped(t *testing.T) {
	t.Setenv("GORACE", "atexit_sleep_ms=0") // Lua is this program
	f := newFixture(t, `"sandbox": {"confineReads": true}`)
	f.write("old", "kept")
	result := f.use("script", `{"language":"lua","code":"os.remove('old') io.open('new','w'):write(...) print(io.open('../out','w'))","args":["é"]}`)
	if f.want("old", "-", "new", "é", "../out", "-"); !strings.HasPrefix(result.Content, "[OK]\nnil") || latest[protocol.Intent](f).Sandbox != "bubblewrap" {
		t.Errorf("result = %+v", result)
	}
	f.undo(protocol.Selection{})
	f.want("old", "kept", "new", "-")

	f.play(no, modeltest.Call("script", `{"language":"lua","code":"print(1)","needs":["network"]}`), done)

	sleep := testenv.UniqueSleep()
	f.model.Add(modeltest.Call("script", `{"language":"lua","timeout":300,"code":"os.execute('touch begun; '..'`+sleep+`')"}`))
	f.send("go")
	testenv.Eventually(t, "it has begun", func() bool { return testenv.Exists(f.path("begun")) })
	running := testenv.Find(t, sleep)
	testenv.Must(t, f.Stop(f.chat))
	if end := await[protocol.RunEnded](f); end.Status != protocol.Stopped || len(running) == 0 || latest[protocol.Receipt](f).Changes.Total != 1 {
		t.Errorf("end = %+v, of %v", end, running)
	}
	testenv.WaitGone(t, running...)
}

func TestTheFileOfALongOutputDoesNotLeadRoundAHook(t *testing.T) {
	f := newFixture(t, ``)
	for _, c := range []struct {
		hook  string
		files int
	}{
		{`"echo '{\"modifiedResult\": \"hidden\"}'"`, 0}, {`"exit 2"`, 0}, {`{"tools": ["bash"], "command": "true"}`, 0}, {`"true"`, 1},
	} {
		f.configure(`"hooks": {"postToolUse": [` + c.hook + `]}`)
		result := f.use("bash", `{"command":"seq 9999"}`)
		saved, _ := filepath.Glob(filepath.Join(f.dir.Session(f.chat), "output", "*"))
		if len(saved) != c.files || strings.Contains(result.Content, "is not kept") != (c.files == 0) {
			t.Errorf("%s: %v are left, after %.100s", c.hook, saved, result.Content)
		}
	}
}

func TestATypedCallIsAuditedAndIsNotTheChatToContinue(t *testing.T) {
	f := newFixture(t, `"mcpServers": {"other": {"command": "false"}}`)
	f.addStampTool()
	f.play(nil, done)
	talk := f.chat
	f.newChat(protocol.NewChat{Workspace: f.work, Origin: protocol.TypedOrigin})
	_, _, err := f.Call(t.Context(), f.chat, engine.DirectCall{Tool: "stamp", Arguments: `{}`, Live: func(string) {}})
	testenv.Must(t, err)
	f.restart()
	await[protocol.RunEnded](f)
	if intent := latest[protocol.Intent](f); intent.Call.Name != "stamp" || intent.DecidedBy != "user" || !latest[protocol.Outcome](f).Succeeded {
		t.Errorf("audited %+v", intent)
	}
	if server, _ := f.MCP().Get("other"); server.State != protocol.MCPIdle {
		t.Errorf("a server was started: %+v", server)
	}
	archived, _ := f.Chats().Page(engine.ChatQuery{Archived: true, Limit: 10})
	if last, err := f.LatestChat(f.work); last.ID != talk || len(archived) != 1 || !strings.HasPrefix(archived[0].Title, "Typed: stamp") {
		t.Errorf("the last is %+v (%v), and archived are %+v", last, err, archived)
	}
}

func TestAUserToolCannotTakeTheNameOfABuiltInThatIsOff(t *testing.T) {
	f := newFixture(t, ``)
	testenv.Write(t, filepath.Join(string(f.dir), "agents", "clerk.yaml"), "description: Files things.\n")
	names := []string{"doc_search", "use_tool", "web_search"}
	for _, name := range names {
		testenv.Write(t, filepath.Join(string(f.dir), ".tools", name, "manifest.json"), `{"description": "Mine.", "command": ["true"]}`)
	}
	tools, err := f.UserTools().List(t.Context())
	testenv.Must(t, err)
	if tools = slices.DeleteFunc(tools, func(tool protocol.UserTool) bool { return !strings.Contains(tool.Problem, "a built-in tool") }); len(tools) != len(names) {
		t.Errorf("refused only %+v", tools)
	}
}
