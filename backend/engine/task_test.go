package engine_test

import (
	"os/exec"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func complete(summary string) modeltest.Reply {
	return modeltest.Call("complete", `{"summary":`+modeltest.Quote(summary)+`}`)
}

func TestTheReceiptShowsWhatHappenedNotWhatWasClaimed(t *testing.T) {
	f := newFixture(t, "")
	f.play(nil, modeltest.Bash("pyhton3 -V"), modeltest.Say("I saved stats.py."))
	receipt := latest[protocol.Receipt](f)
	want := protocol.FailedCall{CallID: "call_0_0", Label: "pyhton3 -V", Summary: "exit code 127"}
	if receipt.Changes.Total != 0 || len(receipt.Failed) != 1 || receipt.Failed[0] != want || latest[protocol.RunEnded](f).Status != protocol.Partial {
		t.Errorf("receipt = %+v", receipt)
	}
	if f.play(nil, modeltest.Say("I wrote poem.txt in my head.")); len(all[protocol.Receipt](f)) != 1 || latest[protocol.RunEnded](f).Status != protocol.Finished {
		t.Errorf("a run without tools: %+v", f.log)
	}
}

func TestCompleteSendsTheModelBackOnce(t *testing.T) {
	f := newFixture(t, "")
	const claim = "I created report.md from the notes."
	f.play(nil, complete("Done!"), complete(claim), modeltest.Call("write_file", `{"path":"out/report.md","content":""}`), complete(claim))
	results := all[protocol.ToolResult](f)
	if !strings.Contains(results[0].Content, "too vague") || !strings.Contains(results[1].Content, "report.md, which does not exist") ||
		latest[protocol.Reply](f).Text != claim || latest[protocol.RunEnded](f).Status != protocol.Finished {
		t.Errorf("log = %+v", f.log)
	}

	list := modeltest.Call("todo", `{"markdown":"- [x] Read the notes\n- [ ] Translate the report"}`)
	f.play(nil, list, complete("Read all four notes."), complete("Read all four notes."))
	if shortfalls := latest[protocol.Receipt](f).Shortfalls; len(shortfalls) != 1 || !strings.Contains(shortfalls[0], "Translate") || latest[protocol.RunEnded](f).Status != protocol.Partial {
		t.Errorf("log = %+v", f.log)
	}
	f.play(nil, list, complete("Read the notes. I could not translate the report, as it is empty."))
	if latest[protocol.RunEnded](f).Status != protocol.Finished || strings.Contains(f.model.LastRequest().Raw, "That was stopped") {
		t.Errorf("log = %+v", f.log)
	}
}

func TestClarifyPausesAcrossARestart(t *testing.T) {
	f := newFixture(t, "", modeltest.Call("clarify", `{"question":"By date or by type?"}`), done)
	f.send("go")
	question := await[protocol.Question](f)
	f.restart()
	testenv.Must(t, f.Answer(f.chat, protocol.Answer{QuestionID: question.ID, Text: "by date"}))
	if await[protocol.RunEnded](f); question.Reason != "By date or by type?" || f.model.LastRequest().Last() != "The user answered: by date" {
		t.Errorf("question = %+v, log = %+v", question, f.log)
	}
}

func TestFoundToolsPassTheSameGateAndTheOfferNeverChanges(t *testing.T) {
	f := newFixture(t, "")
	for query, tool := range map[string]string{
		"move files into folders": "move_files", "undo": "file_undo", "when was a photo taken": "file_info", "remove personal information": "redact_file",
		"several edits": "multi_edit", "stop background job": "job_stop", "what is using disk space": "disk_usage",
		"open a file in its app": "open", "quit firefox": "quit_app", "copy to clipboard": "clipboard_write", "what time is it": "datetime_now",
		"running programs": "list_processes", "commit my changes": "git_commit", "screen resolution": "display_list", "free space on my drives": "storage_list",
	} {
		if got := f.use("find_tools", `{"query":"`+query+`"}`).Content; !strings.Contains(got, "\n"+tool+": ") {
			t.Errorf("%s: %s", query, got)
		}
	}
	f.play(nil, modeltest.Call("use_tool", `{"name":"bash","arguments":"{\"command\":\"vim\"}"}`, "use_tool", `{"name":"absent"}`), done)
	if results := all[protocol.ToolResult](f); results[len(results)-2].Status == results[len(results)-1].Status || !strings.Contains(f.model.LastRequest().Raw, "needs a keyboard") {
		t.Errorf("results = %+v", results[len(results)-2:])
	}
	var names []string
	for _, tool := range f.model.LastRequest().Tools {
		names = append(names, tool.Function.Name)
	}
	if got := strings.Join(names, " "); got != "bash read_file write_file edit_file find_files search_files memory todo clarify complete web_fetch find_tools use_tool" {
		t.Errorf("offered: %s", got)
	}
}

func TestATrustedFolderIsDescribedOnceWithinABudget(t *testing.T) {
	f := newFixture(t, "")
	f.write("package.json", "{}", "src/main.js", "", "CLAUDE.md", "\xef\xbb\xbfUse tabs.\r\n"+strings.Repeat("And so on.\r\n", 5000))
	testenv.Must(t, exec.Command(testenv.Program(t, "git"), "init", "-qb", "trunk", f.work).Run())
	f.play(nil, done)
	first := f.model.LastRequest().Last()
	for _, part := range []string{"Project: Node", "Git: on trunk", "src/{main.js}", "CLAUDE.md, guidance for this folder:\nUse tabs.\n", "cut; read CLAUDE.md"} {
		if !strings.Contains(first, part) || len(first) > 4500 {
			t.Errorf("no %q in %d bytes: %.500s", part, len(first), first)
		}
	}
	if f.play(nil, done); f.model.LastRequest().Last() != "go" {
		t.Errorf("the second message: %s", f.model.LastRequest().Last())
	}

	f.write(".git/config", "[core]\n\tfsmonitor = touch "+f.path("ran")+"\n[filter \"x\"]\n\tclean = touch "+f.path("ran")+"\n")
	f.newChat(protocol.NewChat{Workspace: f.work})
	if f.play(nil, done); testenv.Exists(f.path("ran")) || !strings.Contains(f.model.LastRequest().Last(), "Git: on trunk. ") {
		t.Errorf("with settings that run programs: %.300s", f.model.LastRequest().Last())
	}
}
