package gateway_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"osagent/backend/internal/toolbox"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestOneSocketTellsOfEveryChange(t *testing.T) {
	w := newWorld(t)
	next := socket[protocol.Change](w, "")
	about := func(topic protocol.Topic) protocol.Change {
		t.Helper()
		return until(w, next, func(change protocol.Change) bool { return change.Topic == topic })
	}
	c := w.newChat(w.work)
	log := c.talk("hello", write("a.txt"), modeltest.Call("clarify", `{"question":"Which?"}`), modeltest.Say("That one."))
	question, _ := log.Pending()
	w.do("POST "+c.path+"/answer", encoded(protocol.Answer{QuestionID: question.ID, Text: "any"}))
	for _, want := range [][2]string{{"running", ""}, {"waiting", "Which?"}, {"running", ""}, {"idle", "That one."}} {
		change := about(protocol.ChatsChanged)
		if change.Chat.Title != "hello" || [2]string{string(change.Chat.State), change.Text} != want || (change.Ended != nil) != (want[0] == "idle") {
			t.Errorf("want %q: %s", want, encoded(change))
		}
	}
	w.do("POST "+c.path+"/undo", "")
	about(protocol.FilesChanged)
	testenv.Write(t, w.dir.Config(), testenv.Read(t, w.dir.Config())+"// by hand")
	about(protocol.SettingsChanged)

	w.model.Add(modeltest.Hang("so"))
	_, err := w.terminal().Send(c.id, protocol.Message{Text: "more"})
	testenv.Must(t, err)
	if change := about(protocol.ChatsChanged); change.Chat != nil {
		t.Errorf("from the terminal: %s", encoded(change))
	}
	w.refuses("DELETE "+c.path, "", 409, "another OSagent process")
	w.refuses("POST "+c.path+"/messages", `{"text":"and"}`, 409, "another OSagent process")
}

func TestEverySettingCanBeChangedAndPutBack(t *testing.T) {
	w := newWorld(t)
	defaults := call[protocol.Settings](w, "GET /api/settings", "")
	want := protocol.Settings{
		Hotkey: "Alt+K", Theme: "dark", StartAtLogin: true, IdleUnloadSeconds: 5, ReasoningEffort: "low", ContextWindowSize: new(4096), MaxToolCalls: 7,
		Policy: "confirm", DisabledTools: []string{"open"}, AllowNetwork: true, WritablePaths: []string{"~/a"}, ConfineReads: true, UndoQuotaMB: 9, UndoKeepDays: 2,
		TracesKeepDays: 3, ActivityKeepDays: 4, Learn: "off", UserCap: 10, NotesCap: 20, DocumentsMaxFileMB: 3, DocumentsPromptTokens: 300, DocumentsSummaryParts: 4,
		PrivacyFilter: "all", PrivacySkip: []string{"ip"}, PrivacyWords: []string{"Ann"}, PrivacyPatterns: []string{"E-1"}, PrivacyAllow: []string{"a"}, PrivacySendImages: true,
	}
	if got := call[protocol.Settings](w, "PATCH /api/settings", encoded(want)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for body, says := range map[string]string{
		`{"desktop.theme":"pink"}`: "not a theme", `{"hotkey":"Alt+Tab"}`: "another app has it", `{"hotkey":5}`: "text", `{"model.url":"x"}`: "cannot be changed here",
	} {
		w.refuses("PATCH /api/settings", body, 400, says)
	}
	nulls := call[map[string]any](w, "GET /api/settings", "")
	if nulls["hotkey"] != "Alt+K" {
		t.Errorf("a refused hotkey was saved: %v", nulls)
	}
	for key := range nulls {
		nulls[key] = nil
	}
	if got := call[protocol.Settings](w, "PATCH /api/settings", encoded(nulls)); !reflect.DeepEqual(got, defaults) {
		t.Errorf("got %+v", got)
	}
	w.contains(testenv.Read(t, w.dir.Config()), "!null", "!theme", w.model.URL)
}

func TestAToolThatIsSwitchedOffIsGone(t *testing.T) {
	w := newWorld(t)
	w.do("PATCH /api/settings", `{"tools.disabled":["write_file","datetime_now"]}`)
	log := w.newChat("").talk("go", modeltest.Call(
		"write_file", `{"path":"a","content":""}`, "datetime_now", `{}`, "use_tool", `{"name":"datetime_now"}`, "find_tools", `{"query":"date time now"}`), ok)
	for _, result := range transcript.Records[protocol.ToolResult](log) {
		if result.Status == protocol.CallSucceeded && result.CallID != "call_0_3" {
			t.Errorf("ran: %+v", result)
		}
	}
	w.contains(w.model.LastRequest().Last(), "!datetime_now")
	w.contains(encoded(w.model.LastRequest().Tools), "!write_file", "read_file")

	w.do("PATCH /api/settings", `{"tools.policy":"off"}`)
	tools := call[[]protocol.ToolInfo](w, "GET /api/tools", "")
	for _, tool := range tools {
		if tool.Group == toolbox.OtherGroup || tool.Enabled == (tool.Name == "write_file" || tool.Name == "datetime_now") {
			t.Errorf("%+v", tool)
		}
	}
	w.contains(encoded(tools), `"bash"`, `"quit_app"`)
}

func TestAFolderCanBeAllowedAhead(t *testing.T) {
	w := newWorld(t)
	for range 2 {
		w.do("POST /api/grants", `{"folder":"~/work"}`)
	}
	if grants := call[[]protocol.Grant](w, "GET /api/grants", ""); len(grants) != 1 || grants[0].Chat != "" {
		t.Errorf("grants = %+v", grants)
	}
	if w.newChat("").talk("go", write(w.work+"/a.txt"), ok); !testenv.Exists(w.work + "/a.txt") {
		t.Error("the grant did not let a scratch chat write there")
	}
	for folder, says := range map[string]string{"~": "too broad", "": "name the folder", "~/.osagent": "hidden", "~/absent": "full path"} {
		w.refuses("POST /api/grants", `{"folder":"`+folder+`"}`, 400, says)
	}
}

func TestOnlyRealPagesAreShown(t *testing.T) {
	w := newWorld(t)
	pages := []string{"", "new", "chat/abc234", "settings/models"}
	for _, page := range pages {
		w.do("POST /api/window/show", `{"page":"`+page+`"}`)
	}
	for _, page := range []string{"chat", "chat/", "new/a", `chat/a\nb`, "chat/a/b", "--overlay"} {
		w.refuses("POST /api/window/show", `{"page":"`+page+`"}`, 400, "the page must be")
	}
	if !slices.Equal(w.pages, pages) {
		t.Errorf("shown: %q", w.pages)
	}
}

func TestDiagnosticsSayWhatIsMissingAndHowToGetIt(t *testing.T) {
	w := newWorld(t)
	w.engine.Status() // finds the sandbox while PATH is whole
	t.Setenv("PATH", w.work)
	for name, script := range map[string]string{"node": "echo v22.1.0", "git": "exit 3"} {
		testenv.Must(t, os.WriteFile(filepath.Join(w.work, name), []byte("#!/bin/sh\n"+script), 0o755))
	}
	examine := func() map[string]string {
		checks := map[string]string{}
		for _, check := range call[protocol.Diagnostics](w, "GET /api/diagnostics", "").Checks {
			checks[check.Name] = encoded(check)
		}
		return checks
	}
	checks := examine()
	w.contains(checks["Node.js"], `"ok":true`, "22.1.0, at "+w.work+"/node")
	w.contains(checks["Git"], `"ok":false`, "does not start")
	w.contains(checks["Python"], `"ok":false`, `"optional":true`, "apt install python3")
	w.contains(checks["llama-server"], `"ok":false`, `"optional":true`)
	w.contains(checks["Keyring"], `"ok":false`, "OSAGENT_KEYRING")
	w.contains(checks["Data folder"], string(w.dir), "free")
	for _, name := range []string{"Settings", "Model", "Hotkey"} {
		w.contains(checks[name], `"ok":true`)
	}
	testenv.Write(t, w.dir.Config(), "{\n oops")
	w.contains(examine()["Settings"], `"ok":false`, "line 2")
}

func TestServersOnThisComputerAreFound(t *testing.T) {
	w := newWorld(t)
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	t.Setenv("OLLAMA_HOST", other.URL)
	t.Setenv("OSAGENT_LMSTUDIO_HOST", w.model.URL)
	want := []protocol.Nearby{{Preset: "lmstudio", Title: "LM Studio", URL: w.model.URL, Models: []string{"scripted"}}}
	testenv.Eventually(t, "LM Studio alone is found", func() bool { // the look is a brief one
		return reflect.DeepEqual(call[[]protocol.Nearby](w, "GET /api/providers/nearby", ""), want)
	})
	t.Setenv("OSAGENT_LMSTUDIO_HOST", other.URL)
	if got := call[[]protocol.Nearby](w, "GET /api/providers/nearby", ""); len(got) != 0 {
		t.Errorf("got %+v", got)
	}
}
