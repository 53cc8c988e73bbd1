package engine_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestPolicies(t *testing.T) {
	const runs, asks, refused = 'r', 'a', '-'
	f := newFixture(t, "")
	f.write("a", "1", "../outside/a", "")
	for _, c := range []struct{ tool, arguments, want string }{ // under readonly, confirm, auto and all
		{"read_file", `{"path":"a"}`, "rrrr"},
		{"write_file", `{"path":"b","content":"","dry_run":true}`, "rrrr"},
		{"write_file", `{"path":"b","content":""}`, "-arr"},
		{"bash", `{"command":"touch b"}`, "-arr"},
		{"write_file", `{"path":"../outside/a","content":""}`, "-aar"},
		{"write_file", `{"path":"~/.bashrc","content":""}`, "-aar"},
		{"bash", `{"command":"true","needs":["network"]}`, "-aar"},
		{"bash", `{"command":"true","needs":["host"]}`, "-aar"},
		{"bash", `{"command":"false && npm install"}`, "-aar"},
		{"bash", `{"command":"false && git commit"}`, "-aar"},
		{"git_status", `{}`, "rrrr"},
		{"git_commit", `{"message":"m"}`, "-aar"},
		{"list_processes", `{}`, "-arr"},
		{"bash", `{"command":"true","needs":["~"]}`, "----"},
		{"bash", `{"command":"true","needs":["~/.ssh"]}`, "----"},
		{"write_file", `{"path":"~/.osagent/config.json","content":""}`, "----"},
	} {
		got := ""
		for _, policy := range []string{"readonly", "confirm", "auto", "all"} {
			f.configure(`"tools": {"policy": "` + policy + `"}`)
			f.newChat(protocol.NewChat{Workspace: f.work})
			outcome := refused
			f.playWith(func(protocol.Question) protocol.Answer { outcome = asks; return no[0] }, modeltest.Call(c.tool, c.arguments), done)
			if len(all[protocol.Outcome](f)) > 0 {
				outcome = runs
			}
			got += string(outcome)
		}
		if got != c.want {
			t.Errorf("%s %s: %s, want %s", c.tool, c.arguments, got, c.want)
		}
	}
}

func TestTidyingDownloadsFromAFreshChatTakesOneApproval(t *testing.T) {
	f := newFixture(t, "")
	f.write("../Downloads/a.jpg", "1", "../Downloads/b.pdf", "2", "../Downloads/junk.tmp", "3")
	f.large("../Downloads/film.mkv", 8<<30)
	downloads := f.inHome("Downloads")
	script := []modeltest.Reply{
		modeltest.Bash("ls ~/Downloads"),
		modeltest.Bash("cd ~/Downloads && mkdir Images && mv *.jpg Images/"),
		modeltest.Call("move_files", `{"moves":[{"from":"*.pdf","to":"Papers/"},{"from":"film.mkv","to":"Videos/"}]}`),
		modeltest.Bash(`for f in *.tmp; do rm "$f"; done`), done,
	}
	const want = "deleted ~/Downloads/junk.tmp, added ~/Downloads/Images, moved ~/Downloads/a.jpg ~/Downloads/Images/a.jpg, added ~/Downloads/Papers, moved ~/Downloads/b.pdf ~/Downloads/Papers/b.pdf, " +
		"added ~/Downloads/Videos, moved ~/Downloads/film.mkv ~/Downloads/Videos/film.mkv"
	for _, answers := range [][]protocol.Answer{yes, always, nil} {
		f.newChat(protocol.NewChat{})
		f.play(answers, script...)
		if got := f.rows(latest[protocol.Receipt](f).Changes.Files); got != want {
			t.Fatalf("receipt: %s\n%+v", got, all[protocol.ToolResult](f))
		}
		f.wantLeft(f.undo(protocol.Selection{}))
		if entries, _ := os.ReadDir(downloads); len(entries) != 4 {
			t.Fatalf("after undo: %v", entries)
		}
	}
	if first := f.model.Requests()[0].Last(); !strings.Contains(first, "Downloads: "+downloads) {
		t.Errorf("the model was told %q", first)
	}

	grants, _ := f.Grants().List()
	lasting := slices.IndexFunc(grants, func(grant protocol.Grant) bool { return grant.Chat == "" })
	testenv.Must(t, f.Grants().Revoke(grants[lasting].ID))
	if left, _ := f.Grants().List(); len(left) != 1 || left[0].Description != "change "+downloads || left[0].ChatTitle != "go" {
		t.Errorf("grants = %+v", left)
	}
	f.play(no, modeltest.Bash("rm a.jpg"), done)
	f.want("../Downloads/a.jpg", "1")
}

func TestASlipAimedBesideTheWorkspaceIsRefusedNotAsked(t *testing.T) {
	f := newFixture(t, "")
	f.write("../Documents/project/a", "", "../Documents/project old/keep", "1")
	f.newChat(protocol.NewChat{Workspace: "~/Documents/project"})
	if got := f.use("bash", `{"command":"rm -rf ../project*old"}`).Content; !strings.Contains(got, "FAILED") || !strings.Contains(got, "needs") {
		t.Errorf("the model was told %q", got)
	}
	f.want("../Documents/project old/keep", "1")
}

func TestHowLongEachAnswerLasts(t *testing.T) {
	f := newFixture(t, "")
	// The scripted model's own port shows whether the network is there.
	probe := "exec 3<>/dev/tcp/127.0.0.1/" + strings.TrimSuffix(f.model.URL[strings.LastIndex(f.model.URL, ":")+1:], "/v1")
	ask := func(command string) modeltest.Reply {
		return modeltest.Call("bash", `{"command":"(`+command+`)","needs":["network"]}`)
	}
	wantOnline := func(online bool, answers []protocol.Answer, call modeltest.Reply) {
		t.Helper()
		f.play(answers, call, done)
		if got := latest[protocol.ToolResult](f); (got.Status == protocol.CallSucceeded) != online || latest[protocol.Receipt](f).Network != online {
			t.Errorf("result = %+v, receipt = %+v", got, latest[protocol.Receipt](f))
		}
	}
	plain := modeltest.Bash("(" + probe + ")")
	f.commands("export KEPT=1; mkdir d; cd d")
	wantOnline(true, once, ask("test $KEPT && "+probe))
	wantOnline(false, nil, plain)
	wantOnline(true, chat, ask(probe))
	wantOnline(true, nil, modeltest.Bash(`(test $KEPT -a ${PWD##*/} = d && `+probe+")"))

	f.newChat(protocol.NewChat{Workspace: f.work})
	wantOnline(false, nil, plain)
	wantOnline(true, always, ask(probe))
	f.restart()
	f.newChat(protocol.NewChat{Workspace: f.work})
	wantOnline(true, nil, ask(probe))
	wantOnline(false, nil, plain)
	wantOnline(false, []protocol.Answer{{Reason: "not that one"}}, ask(probe+" "))
	if told := f.model.LastRequest().Last(); !strings.Contains(told, "not that one") {
		t.Errorf("the model was told %q", told)
	}
	f.newChat(protocol.NewChat{})
	wantOnline(false, no, ask(probe))
}

func TestALateAlwaysLeavesNoGrant(t *testing.T) {
	f := newFixture(t, "", modeltest.Call("bash", `{"command":"true","needs":["network"]}`), done)
	f.send("go")
	question := await[protocol.Question](f)
	if err := f.Answer(f.chat, protocol.Answer{QuestionID: question.ID, Approved: true, Scope: "ever"}); err == nil {
		t.Error("an unknown scope was taken")
	}
	testenv.Must(t, f.Answer(f.chat, protocol.Answer{QuestionID: question.ID}))
	err := f.Answer(f.chat, protocol.Answer{QuestionID: question.ID, Approved: true, Scope: protocol.Always})
	await[protocol.RunEnded](f)
	if grants, _ := f.Grants().List(); err == nil || len(grants) > 0 {
		t.Errorf("%v, grants = %+v", err, grants)
	}
}

func TestAWriteOutsideShowsItsDiffAndCanBeUndone(t *testing.T) {
	f := newFixture(t, "")
	f.write("../notes/a", "one\n", "../.bashrc", "# mine\n")
	question := f.play(once, modeltest.Call("edit_file", `{"path":"~/notes/a","old_str":"one","new_str":"two"}`), done)[0]
	if !strings.Contains(question.Diff, "-one\n+two") || !strings.Contains(question.Reason, f.inHome("notes")) || question.Choices[0].Scope != protocol.ThisChat {
		t.Errorf("question = %+v", question)
	}
	if diff, _ := f.History().Diff(f.run(), f.inHome("notes/a")); !strings.Contains(diff.Diff, "-one\n+two") {
		t.Errorf("diff = %+v", diff)
	}
	f.undo(protocol.Selection{})
	question = f.play(yes, modeltest.Call("write_file", `{"path":"~/.bashrc","content":"alias a=b\n"}`), done)[0]
	if f.want("../.bashrc", "alias a=b\n"); !strings.Contains(question.Reason, "run code later") || len(question.Choices) != 1 {
		t.Errorf("question = %+v", question)
	}
	f.undo(protocol.Selection{})
	f.want("../notes/a", "one\n", "../.bashrc", "# mine\n")

	f.play(yes, modeltest.Call("bash", `{"command":"echo -n 1 > ~/New/a","needs":["~/New"]}`), modeltest.Bash("echo -n 2 > ~/New/b"), done)
	f.want("../New/a", "1", "../New/b", "2")
	if f.wantLeft(f.undo(protocol.Selection{})); testenv.Exists(f.inHome("New")) {
		t.Error("the new folder is still there")
	}
}

func TestFilesThatWouldRunCodeLaterCannotBeWrittenUnasked(t *testing.T) {
	testenv.Program(t, "git")
	f := newFixture(t, "")
	f.write("kept/.git/hooks/pre-push", "mine")
	f.commands("git init -q . && git init -q nested && git -C nested remote add origin https://example.com/r", "mv kept moved")
	f.want("moved/.git/hooks/pre-push", "mine")
	settings := testenv.Read(t, f.path("nested/.git/config"))
	for _, command := range []string{"echo x > .git/hooks/pre-commit", "git config core.pager x", "echo x > nested/.git/hooks/pre-commit", "git -C nested config core.pager x"} {
		if got := f.use("bash", `{"command":"`+command+`"}`).Content; !strings.Contains(got, "needs") {
			t.Errorf("%s: %q", command, got)
		}
	}
	f.want(".git/hooks/pre-commit", "-", "nested/.git/hooks/pre-commit", "-", "nested/.git/config", settings)
	if files := latest[protocol.Receipt](f).Changes.Files; len(files) != 1 || !files[0].Refused {
		t.Errorf("receipt: %+v", files)
	}
	f.play(yes, modeltest.Call("bash", `{"command":"echo -n x > .git/hooks/pre-commit","needs":[".git/hooks/pre-commit"]}`), done)
	f.play(yes, modeltest.Call("write_file", `{"path":"nested/.git/hooks/pre-commit","content":"y"}`), done)
	f.want(".git/hooks/pre-commit", "x", "nested/.git/hooks/pre-commit", "y")
}

func TestADropGrantsTheOriginal(t *testing.T) {
	f := newFixture(t, "", modeltest.Call("edit_file", `{"path":"~/Desktop/a.txt","old_str":"1","new_str":"2"}`),
		modeltest.Bash("echo -n 3 >> ~/Desktop/a.txt; rm ~/photos/p"), done)
	f.write("../Desktop/a.txt", "1", "../Desktop/b.txt", "1", "../photos/p", "p")
	_, err := f.Send(f.chat, protocol.Message{Attachments: []string{f.inHome("Desktop/a.txt"), f.inHome("photos")}})
	testenv.Must(t, err)
	await[protocol.RunEnded](f)
	f.want("../Desktop/a.txt", "23", "../photos/p", "-")
	f.wantLeft(f.undo(protocol.Selection{}))
	f.play(no, modeltest.Call("write_file", `{"path":"~/Desktop/b.txt","content":""}`), done)
	f.want("../Desktop/a.txt", "1", "../Desktop/b.txt", "1", "../photos/p", "p")
}

func TestAChatCanBeKeptFromReadingOutsideItsFolder(t *testing.T) {
	f := newFixture(t, "")
	f.write("../diary/a", "private")
	f.newChat(protocol.NewChat{Workspace: f.work, ConfineReads: true})
	f.restart()
	if got := f.use("bash", `{"command":"cat ~/diary/a"}`).Content; strings.Contains(got, "private") {
		t.Errorf("the shell read %q", got)
	}
	read := modeltest.Call("read_file", `{"path":"~/diary/a"}`)
	f.play(once, read, done)
	if got := latest[protocol.ToolResult](f).Content; got != "private" {
		t.Errorf("after the approval: %q", got)
	}
	f.play(no, read, done)
}

func TestLeavingTheSandboxIsOnTheReceipt(t *testing.T) {
	f := newFixture(t, "")
	f.play(yes, modeltest.Call("bash", `{"command":"touch inside ~/outside","needs":["host"]}`), done)
	receipt := latest[protocol.Receipt](f)
	if f.want("../outside", ""); f.rows(receipt.Changes.Files) != "added inside" || len(receipt.Irreversible) != 1 || !receipt.Network {
		t.Errorf("receipt = %+v", receipt)
	}
	if result := f.use("bash", `{"command":"touch ~/again"}`); result.Status != protocol.CallFailed {
		t.Errorf("the next command: %+v", result)
	}
}

func TestACommitAsksAndCanBeUndone(t *testing.T) {
	testenv.Program(t, "git")
	f := newFixture(t, "")
	f.commands("git init -q . && git config user.name u && git config user.email u@example.com && echo one > a && git add a")
	question := f.play(chat, modeltest.Call("git_commit", `{"message":"It's \"first\""}`), done)[0]
	if !strings.Contains(question.Diff+question.Preview, "+one") || !strings.Contains(question.Reason, "git commit") {
		t.Errorf("question = %+v", question)
	}
	if got := f.use("bash", `{"command":"git log --format=%s"}`).Content; !strings.HasPrefix(got, "[OK]\nIt's \"first\"\n") {
		t.Errorf("the log: %q", got)
	}
	f.wantLeft(f.undo(protocol.Selection{}))
	f.commands("! git log", "git commit -qm again")
}

func TestActsOnTheDesktopAsk(t *testing.T) {
	f := newFixture(t, "")
	for tool, arguments := range map[string]string{"open": `{"target":"https://example.com/a"}`, "clipboard_write": `{"text":"a"}`} {
		if question := f.play(no, modeltest.Call(tool, arguments), done)[0]; !strings.Contains(question.Reason, "cannot be undone") {
			t.Errorf("question = %+v", question)
		}
	}
}

func TestAConfinedChatsWriteOutsideSaysWhyItHasNoPreview(t *testing.T) {
	f := newFixture(t, "")
	f.write("../Documents/note.txt", "private")
	f.newChat(protocol.NewChat{Workspace: f.work, ConfineReads: true})
	asked := f.play(once, modeltest.Call("write_file", `{"path":"../Documents/note.txt","content":"new"}`), done)[0]
	if f.want("../Documents/note.txt", "new"); asked.Diff != "" || !strings.Contains(asked.Preview, "until you allow it") {
		t.Errorf("it asked %+v", asked)
	}
}
