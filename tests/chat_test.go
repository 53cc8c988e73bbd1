package tests

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// held streams a start, and the rest once release is called.
func held(start string, rest modeltest.Reply) (reply modeltest.Reply, release func()) {
	released := make(chan struct{})
	return func(s *modeltest.Stream) {
		s.Text(start)
		select {
		case <-released:
			rest(s)
		case <-s.Gone:
		}
	}, func() { close(released) }
}

func TestATaskInTheTerminal(t *testing.T) {
	t.Parallel()
	var list string
	for i := range 60 {
		list += fmt.Sprintf("- **item** <%d>\n", i)
	}
	answer, release := held(list, modeltest.Say("\nThe end \x1b]2;hijacked\a"))
	term := newWorld(t,
		think("pondering it", modeltest.Call("todo", `{"markdown":"- [x] Plan"}`)),
		modeltest.Call("write_file", `{"path":"a.txt","content":"one\n"}`),
		modeltest.Bash(`seq 101 120; printf '\033]2;hijacked\a\033[2J'`), answer,
	).terminal().chat("osagent")
	term.enter("go")
	term.await("• item <59>") // while the reply is still coming
	release()
	term.await("── 1 change. To undo: /undo\n  added    a.txt")
	term.awaitIdle()
	term.shows(1, "❯ go", "Thought", "✓ Plan", "✓ write_file a.txt · new, 1 line", "  +one", "  101\n  102\n  … 16 more lines", `The end \x1b]2;hijacked\a`)
	for i := range 60 {
		term.shows(1, fmt.Sprintf("• item <%d>\n", i))
	}
	if term.shows(0, "pondering", "**", "  110", "Esc stops"); term.fact("#{pane_title}") == "hijacked" {
		t.Error("an escape sequence reached the terminal")
	}
	term.awaitEnd("% of context")
	term.press("C-o")
	term.await("  110")

	testenv.Write(t, term.path("a.txt"), "mine\n")
	term.enter("/undo")
	term.await("Left alone:", "Leave them")
	term.press("Down", "Enter")
	if term.await("Undid 1 change"); testenv.Exists(term.path("a.txt")) {
		t.Error("the file is still there")
	}
}

func TestQuestionsTakeOneKey(t *testing.T) {
	t.Parallel()
	term := newWorld(t,
		modeltest.Call("write_file", `{"path":"yes","content":"new text\n"}`), modeltest.Bash("touch no"), modeltest.Bash("touch why"),
		modeltest.Call("clarify", `{"question":"Which one?"}`), modeltest.Bash("touch late"), modeltest.Say("The end"),
	)
	term.configure(`"agent": {"maxToolCalls": 4}`)
	chat := term.terminal().chat("osagent --policy confirm")
	chat.enter("go")
	chat.awaitChoice("    +new text")
	chat.press("y")
	chat.awaitChoice("command: touch no")
	chat.paste("y") // which is no answer
	chat.press("Enter", "n")
	chat.awaitChoice("command: touch why")
	chat.press("t")
	chat.await("Why not")
	chat.enter("use mkdir")
	chat.await("? Which one?", "Your answer")
	chat.enter("the big one")
	chat.awaitChoice("Go on?")
	chat.press("n")
	chat.await("The end")
	for name, want := range map[string]bool{"yes": true, "no": false, "why": false, "late": false} {
		if testenv.Exists(term.path(name)) != want {
			t.Errorf("%s exists: %v", name, !want)
		}
	}
	if sent := term.model.LastRequest().Raw; !strings.Contains(sent, "did not allow it: use mkdir") || !strings.Contains(sent, "the big one") {
		t.Errorf("sent %s", sent)
	}
}

func TestTypingAMessageApprovesNothing(t *testing.T) {
	t.Parallel()
	reply, release := held("Wait", modeltest.Bash("touch made"))
	term := newWorld(t, reply).terminal().chat("osagent --policy confirm")
	term.enter("go")
	term.write("oh and b")
	term.await("Wait", "❯ oh and b")
	release()
	term.await("A question is waiting")
	term.write("y")
	term.await("❯ oh and by")
	term.press("C-u")
	term.awaitChoice("touch made")
	term.write("also")
	term.await("❯ also")
	term.press("C-u")
	term.enter("/context")
	term.await("1 tool call")
	term.awaitChoice("touch made")
	term.write("yy")
	term.awaitChoice("touch made")
	term.press("Escape")
	if term.await("Stopped."); testenv.Exists(term.path("made")) {
		t.Error("the command ran")
	}
}

func TestAskOnATerminalIgnoresTypeAheadAndShowsASummary(t *testing.T) {
	t.Parallel()
	reply, release := held("Wait", modeltest.Bash("touch made"))
	term := newWorld(t, reply, modeltest.Call("complete", `{"summary":"I was not allowed to."}`)).terminal()
	term.enter("osagent --policy confirm ask go")
	term.await("Wait")
	term.enter("y")
	term.await("Waity")
	release()
	term.await("Allow it?")
	term.enter("n")
	if term.await("I was not allowed to."); testenv.Exists(term.path("made")) {
		t.Error("the command ran")
	}
}

func TestEscAndCtrlCStopTheTurn(t *testing.T) {
	t.Parallel()
	term := newWorld(t, modeltest.Hang("So far"), modeltest.Bash("echo begun; sleep 654"), modeltest.Say("Again")).terminal().chat("osagent; echo status $?")
	term.enter("talk")
	term.await("So far")
	term.enter("queued")
	term.await("Next: queued")
	term.press("Escape")
	term.await("So far\n\nStopped.")
	term.awaitEnd("❯ queued")

	term.press("Enter")
	term.await("› bash echo begun; sleep 654\n  begun")
	sleeping := testenv.Find(t, "sleep 654")
	term.press("C-c")
	term.await("✗ bash echo begun; sleep 654 · stopped")
	testenv.WaitGone(t, sleeping...)
	term.awaitIdle()
	term.enter("more")
	term.await("Again")
	term.awaitIdle()

	term.press("C-c", "C-c")
	term.await("status 0")
	term.shows(0, "Ask for something")
}

func TestTheTerminalIsRestoredOnEveryExit(t *testing.T) {
	t.Parallel()
	term := newWorld(t).terminal("env", "PS1=shell$ ", "dash") // which, unlike bash, mends nothing itself
	term.tmux("pipe-pane", "cat >"+term.path("written"))
	term.enter("stty -g > before")
	signal := func(signal syscall.Signal) func() {
		return func() { testenv.Must(t, syscall.Kill(testenv.Descendants(t, term.shell())[0].PID, signal)) }
	}
	for name, leave := range map[string]func(){
		"exit": func() { term.enter("exit") }, "eof": func() { term.press("C-d") },
		"term": signal(syscall.SIGTERM), "kill": signal(syscall.SIGKILL), "crash": signal(syscall.SIGQUIT),
		"suspend": func() { term.press("C-z") },
	} {
		term.chat("osagent 2>/dev/null")
		running := testenv.Descendants(t, term.shell())
		if leave(); name == "suspend" {
			term.awaitShell()
			term.chat("stty -g > suspended; fg").press("C-d")
		}
		testenv.WaitGone(t, running...)
		term.enter("stty -g > part; mv part " + name)
		testenv.Eventually(t, "the shell works after "+name, func() bool { return testenv.Exists(term.path(name)) })
		if testenv.Read(t, term.path(name)) != testenv.Read(t, term.path("before")) || term.fact("#{cursor_flag}#{wrap_flag}") != "11" {
			t.Errorf("after %s, the terminal differs", name)
		}
	}
	if testenv.Read(t, term.path("suspended")) != testenv.Read(t, term.path("before")) {
		t.Error("while it was suspended, the terminal differed")
	}
	testenv.Eventually(t, "each mode has been left", func() bool {
		written := testenv.Read(t, term.path("written"))
		return strings.Count(written, "\x1b[>1u") == 7 && strings.Count(written, "\x1b[<u") == 7 && strings.Count(written, "\x1b[?2004l") == 7
	})
}

func TestResizingAndWideCharacters(t *testing.T) {
	t.Parallel()
	wide := strings.Repeat("日本語", 20)
	reply, release := held("first line\n"+wide+" unfinished", modeltest.Say(" ending"))
	w := newWorld(t, reply, modeltest.Say("ok"))
	term := w.terminal().chat("osagent")
	term.enter("go")
	term.await("unfinished")
	term.write("漢字e\u0301x" + strings.Repeat(" word", 20))
	term.await("word word\n")
	for _, columns := range []string{"40", "100", "31"} {
		term.tmux("resize-window", "-x", columns)
		term.write(" " + columns)
		term.awaitEnd(" " + columns)
	}
	testenv.Eventually(t, "tmux has passed on the last size", func() bool {
		return w.command("stty", "-F", term.fact("#{pane_tty}"), "size").output() == "24 31"
	})
	release()
	term.until("the run ends", func(text string) bool {
		return strings.Contains(text, "ending") && !strings.Contains(text, "Esc stops")
	})
	term.shows(1, "❯ go", "first line", "unfinished", "漢字", "% of context")
	term.shows(20, "語", "word")
	term.shows(4, "\n日本語") // 15 characters fill a row
	term.press("C-a", "Right", "Right", "Right")
	testenv.Eventually(t, "the cursor is after five columns", func() bool { return term.fact("#{cursor_x}") == "7" })
	term.press("BSpace", "BSpace", "Enter")
	if term.await("\nok"); !strings.HasPrefix(term.model.LastRequest().Last(), "漢x word") {
		t.Errorf("sent %q", term.model.LastRequest().Last())
	}
}

func TestComposing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	testenv.Write(t, w.path("reports/q1 sales.py"), "")
	testenv.Write(t, w.path("readme.md"), "")
	testenv.Write(t, w.data.Skills()+"/tidy-up/SKILL.md", "---\ndescription: Tidies\n---\nSort by type.")
	term := w.terminal().chat("osagent")
	sends := func(want string) {
		t.Helper()
		answer := fmt.Sprint("answer ", len(w.model.Requests()))
		w.model.Add(modeltest.Say(answer))
		term.press("Enter")
		term.await(answer)
		if term.awaitIdle(); !strings.HasSuffix(w.model.LastRequest().Last(), want) {
			t.Errorf("sent %q, want %q", w.model.LastRequest().Last(), want)
		}
	}
	term.enter(`one\`)
	term.write("two\x1b[13;2uthree\x1b[27;2;13~four") // Shift+Enter, as kitty and xterm send it
	sends("one\ntwo\nthree\nfour")

	term.paste("a\tb\n/exit\n")
	term.write("c")
	sends("a\tb\n/exit\nc")
	long := strings.Repeat("@readme.md\n", 50) + "end"
	term.paste(long)
	term.await("[51 lines")
	term.press("BSpace")
	term.awaitIdle()
	term.paste(long)
	sends(long)

	term.write("open re")
	term.press("Tab")
	term.awaitEnd("readme.md\n  reports/")
	term.press("p", "Tab", "Tab")
	sends(`open "reports/q1 sales.py"`)

	term.write("sum @sales")
	term.awaitEnd(`› @"reports/q1 sales.py"`)
	term.press("Tab")
	sends("[Attached: " + w.path("reports/q1 sales.py") + "]")

	term.write("/tidy-u")
	term.awaitEnd("/tidy-up  Tidies")
	term.press("Tab", "n", "o", "w")
	sends("Sort by type.\n[End of skill]\n/tidy-up now")
	term.write("/pol")
	term.press("Tab", "c", "Tab", "Enter")
	term.await("Policy: confirm")

	term.enter("exit")
	term.awaitShell()
	term.chat("osagent new").write("draft")
	term.press("Up")
	term.awaitEnd("❯ /tidy-up now")
	term.press("Down")
	term.awaitEnd("❯ draft")
	term.press("C-r")
	term.enter("three")
	sends("one\ntwo\nthree\nfour")
}

func TestNoColor(t *testing.T) {
	t.Parallel()
	term := newWorld(t, modeltest.Say("# Title\nUse `ls`"), modeltest.Say("Coloured `too`")).terminal()
	styles := func() bool { return strings.Contains(term.tmux("capture-pane", "-p", "-e", "-S", "-"), "\x1b[") }
	term.chat("NO_COLOR=1 osagent").enter("go")
	term.await("# Title\nUse `ls`")
	term.enter("exit")
	term.awaitShell()
	term.enter("NO_COLOR=1 osagent status; echo listed $?")
	if term.await("listed 0"); styles() {
		t.Error("there are styles")
	}
	term.chat("osagent").enter("go")
	if term.await("Coloured too"); !styles() {
		t.Error("there are no styles without NO_COLOR either")
	}
}

func TestAChatGoesBetweenTheTerminalAndAWindow(t *testing.T) {
	t.Parallel()
	w := newWorld(t, modeltest.Say("Said in the terminal"), modeltest.Bash("touch one"), modeltest.Say("Said in the window"), modeltest.Bash("touch two"), modeltest.Say("The end"))
	w.configure(`"tools": {"policy": "confirm"}`)
	service, term := w.serve(), w.terminal().chat("osagent")
	term.enter("first")
	term.await("Said in the terminal")
	term.awaitIdle()

	// Each answers the question that the other's message led to.
	id := service.chats()[0].ID
	post := func(route, body string) {
		testenv.Eventually(t, "the terminal has let go of the chat", func() bool {
			_, status := call[struct{}](service, "POST", "/api/chats/"+id+route, body)
			return status != http.StatusConflict
		})
	}
	post("/messages", `{"text":"second"}`)
	term.await("❯ second")
	term.awaitChoice("command: touch one")
	term.press("y")
	term.await("Said in the window")
	term.awaitIdle()
	term.enter("third")
	term.await("command: touch two", "Allow it?")
	questions := recordsOf[protocol.Question](service.log(id))
	post("/answer", `{"approved":true,"questionId":"`+questions[1].ID+`"}`)
	term.await("The end", "added    two")
	term.awaitIdle()
	if last := w.model.LastRequest().Raw; !strings.Contains(last, "Said in the terminal") || !strings.Contains(last, "Said in the window") {
		t.Errorf("sent %s", last)
	}

	term.enter("exit")
	term.awaitShell()
	term.enter("cd; osagent resume")
	term.await("› first")
	term.press("Enter")
	term.await("Going on with “first”")
	term.awaitIdle()
	term.shows(2, "❯ second", "The end")
}

func TestCompletionInZsh(t *testing.T) {
	t.Parallel()
	term := newWorld(t).terminal(testenv.Program(t, "zsh"), "-f")
	term.enter(`eval "$(osagent completion zsh)"; echo ready $?`)
	term.await("ready 0")
	term.write("osagent conf\tse\tmax-\t")
	term.await("osagent config set max-tools")
}
