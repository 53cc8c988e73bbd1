package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (s screen) serveWithHotkey() service {
	service := s.serve()
	service.awaitStderr("Press Ctrl+Shift+Space")
	return service
}

func (s screen) pressHotkey(shown bool) {
	s.t.Helper()
	s.xdotool("key", "ctrl+shift+space")
	s.awaitShown(shown)
}

func TestFromHotkeyToAnswer(t *testing.T) {
	s := newWorld(t,
		modeltest.Bash("echo made > made.txt; touch ~/escaped; cat made.txt"),
		modeltest.Say("The **walrus** is ready."),
	).withScreen()
	service := s.serveWithHotkey()
	s.pressHotkey(true)
	s.awaitText("Ask OSagent")
	s.say("make a file")
	s.awaitText("The walrus is ready")
	requests := s.model.Requests()
	if !strings.HasSuffix(requests[0].Last(), "\nmake a file") || !strings.Contains(requests[1].Last(), "Read-only file system\nmade") {
		t.Errorf("the model got %q, then %q", requests[0].Last(), requests[1].Last())
	}
	chat := service.chats()[0].ID
	if intents := recordsOf[protocol.Intent](service.log(chat)); len(intents) != 1 || intents[0].Sandbox != "bubblewrap" {
		t.Errorf("audit = %+v", intents)
	}

	t.Log("a dropped file is attached by its real path")
	dropped := filepath.Join(s.home, "Documents", "quarterly report é.txt")
	testenv.Write(t, dropped, "figures")
	s.model.Add(modeltest.Call("read_file", `{"path":`+modeltest.Quote(dropped)+`}`), modeltest.Say("It holds figures."))
	s.openOther(dropped)
	s.awaitShown(false)
	s.pressHotkey(true)
	s.drag()
	s.awaitText("quarterly report")
	s.awaitText("this computer") // the last line, so the window has grown to fit
	s.awaitShown(true)
	s.say("what is this")
	s.awaitText("It holds figures")
	if sent := recordsOf[protocol.UserMessage](service.log(chat))[1]; !slices.Equal(sent.Attachments, []string{dropped}) || s.model.LastRequest().Last() != "figures" {
		t.Errorf("sent %+v", sent)
	}

	t.Log("every way of hiding and showing works")
	s.xdotool("key", "Escape")
	s.awaitShown(false)
	s.xdotool("key", "Num_Lock")
	s.pressHotkey(true)
	s.pressHotkey(false)
	s.osagent("toggle").want(0, "", "")
	s.awaitShown(true)
	s.xdotool("key", "alt+F4")
	s.awaitShown(false)
	s.clickTray(service.Process.Pid, "Ask OSagent")
	s.awaitShown(true)

	children := testenv.Descendants(t, service.Process.Pid)
	s.clickTray(service.Process.Pid, "Quit")
	service.want(0, "", "")
	testenv.WaitGone(t, children...)
}

func inHalves(release <-chan struct{}) modeltest.Reply {
	return func(stream *modeltest.Stream) {
		stream.Text("First half. ")
		select {
		case <-release:
			modeltest.Say("Second half.")(stream)
		case <-stream.Gone:
		}
	}
}

func (s service) killWebViews() {
	for _, child := range testenv.Descendants(s.t, s.Process.Pid) {
		if strings.Contains(child.Command, "WebKitWebProcess") {
			testenv.Must(s.t, syscall.Kill(child.PID, syscall.SIGKILL))
		}
	}
}

func TestAKilledWebViewDoesNotEndTheRun(t *testing.T) {
	release := make(chan struct{})
	s := newWorld(t, inHalves(release)).withScreen()
	service := s.serveWithHotkey()
	s.pressHotkey(true)
	s.awaitText("Ask OSagent")
	s.say("talk")
	s.awaitText("First half")
	service.killWebViews()
	service.awaitStderr("The overlay ended")
	close(release)
	s.awaitText("First half. Second half")

	children := testenv.Descendants(t, service.Process.Pid)
	testenv.Must(t, service.Process.Kill())
	testenv.WaitGone(t, children...)
}

func TestTidyingDownloadsInTheOverlay(t *testing.T) {
	s := newWorld(t,
		modeltest.Bash(`cd ~/Downloads && mkdir Images && mv *.jpg Images/ && rm *.tmp`),
		modeltest.Say("The photos are sorted."),
	).withScreen()
	downloads := filepath.Join(s.home, "Downloads")
	for _, name := range []string{"beach.jpg", "cat.jpg", "part.tmp"} {
		testenv.Write(t, filepath.Join(downloads, name), name)
	}
	before := testenv.Photograph(t, downloads)
	s.serveWithHotkey()
	s.pressHotkey(true)
	s.awaitText("Ask OSagent")
	s.say("tidy my Downloads")
	s.awaitText("Changes there can be undone")
	s.xdotool("key", "ctrl+Return")
	s.awaitText("Ask a follow-up")
	s.awaitText("4 changes")
	if !testenv.Exists(filepath.Join(downloads, "Images", "cat.jpg")) {
		t.Fatal("nothing was moved")
	}
	s.click("Undo")
	s.awaitText("4 changes undone")
	if difference := before.Difference(testenv.Photograph(t, downloads)); difference != "" {
		t.Error(difference)
	}
}

func TestTheOverlayIsPinnedTakesTheClipboardAndMovesToTheMainWindow(t *testing.T) {
	s := newWorld(t, modeltest.Say("A grocery list.")).withScreen()
	service := s.serveWithHotkey()
	s.openOther(s.work)
	copied := filepath.Join(s.home, "groceries.txt")
	testenv.Write(t, copied, "plums")
	testenv.Write(t, copied+".uri", "file://"+copied)
	s.command(testenv.Program(t, "xclip"), "-quiet", "-selection", "clipboard", "-t", "text/uri-list", copied+".uri").start()
	s.pressHotkey(true)
	s.awaitText("Ask OSagent")
	s.xdotool("key", "ctrl+p", "ctrl+shift+v")
	s.awaitText("groceries")
	s.say("what is this")
	s.turnToOther()
	s.awaitText("A grocery list")
	if sent := recordsOf[protocol.UserMessage](service.log(service.chats()[0].ID))[0]; !slices.Equal(sent.Attachments, []string{copied}) {
		t.Errorf("sent %+v", sent)
	}
	s.pressHotkey(true) // which gives a pinned overlay the keyboard back
	s.xdotool("type", "and the walrus")
	s.xdotool("key", "ctrl+m")
	s.awaitShown(false)
	s.main().awaitText("A grocery list")
	s.main().awaitText("and the walrus")
}

func TestALinkOpensInTheSystemsBrowser(t *testing.T) {
	const address = "https://example.org/wiki/Walrus_(animal)"
	s := newWorld(t, modeltest.Say("See [walrus]("+address+") for more")).withScreen()
	// The system's opener is outside us, and here writes down what it is given.
	testenv.Must(t, os.WriteFile(s.work+"/xdg-open", []byte("#!/bin/sh\nprintf %s \"$1\" >~/opened"), 0o755))
	s.env = append(s.env, "PATH="+s.work+":"+os.Getenv("PATH"))
	s.serveWithHotkey()
	s.pressHotkey(true)
	s.awaitText("Ask OSagent")
	s.say("link")
	s.awaitText("for more")
	s.awaitText("Ask a follow-up")
	s.click("walrus")
	s.awaitShown(false)
	testenv.Eventually(t, "the opener has the address", func() bool {
		opened, _ := os.ReadFile(s.home + "/opened")
		return string(opened) == address
	})
}
