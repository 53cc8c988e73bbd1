package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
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
	s.awaitOverlay(shown)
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
	s.drop(dropped)
	s.awaitText("quarterly report")
	s.awaitText("this computer") // the last line, so the window has grown to fit
	s.awaitOverlay(true)
	s.say("what is this")
	s.awaitText("It holds figures")
	if sent := recordsOf[protocol.UserMessage](service.log(chat))[1]; !slices.Equal(sent.Attachments, []string{dropped}) || s.model.LastRequest().Last() != "figures" {
		t.Errorf("sent %+v", sent)
	}

	t.Log("every way of hiding and showing works")
	s.xdotool("key", "Escape")
	s.awaitOverlay(false)
	s.xdotool("key", "Num_Lock")
	s.pressHotkey(true)
	s.pressHotkey(false)
	s.osagent("toggle").want(0, "", "")
	s.awaitOverlay(true)
	s.xdotool("key", "alt+F4")
	s.awaitOverlay(false)
	s.clickTray(service.Process.Pid, "Ask OSagent")
	s.awaitOverlay(true)

	children := testenv.Descendants(t, service.Process.Pid)
	s.clickTray(service.Process.Pid, "Quit")
	service.want(0, "", "")
	testenv.WaitGone(t, children...)
}

func TestAKilledWebViewDoesNotEndTheRun(t *testing.T) {
	release := make(chan struct{})
	s := newWorld(t, func(stream *modeltest.Stream) {
		stream.Text("First half. ")
		select {
		case <-release:
			modeltest.Say("Second half.")(stream)
		case <-stream.Gone:
		}
	}).withScreen()
	service := s.serveWithHotkey()
	s.pressHotkey(true)
	s.say("talk")
	s.awaitText("First half")
	for _, child := range testenv.Descendants(t, service.Process.Pid) {
		if strings.Contains(child.Command, "WebKitWebProcess") {
			testenv.Must(t, syscall.Kill(child.PID, syscall.SIGKILL))
		}
	}
	service.awaitStderr("The overlay ended")
	close(release)
	s.pressHotkey(true)
	s.awaitText("First half. Second half")

	children := testenv.Descendants(t, service.Process.Pid)
	testenv.Must(t, service.Process.Kill())
	testenv.WaitGone(t, children...)
}

func TestFirstRunWithARealModel(t *testing.T) {
	s := newWorld(t).withScreen()
	testenv.Must(t, os.Remove(s.data.Config()))
	s.command(s.program("osagent-desktop")).want(0, "", "") // it starts the service, and leaves it running
	address, err := datadir.ReadAddress(s.data.Gateway())
	testenv.Must(t, err)
	service := service{&process{t: t}, address}
	s.awaitOverlay(true)
	overlay := testenv.ProcessOf(t, s.xdotool("getwindowpid", s.window("OSagent")))
	t.Cleanup(func() {
		children := testenv.Descendants(t, overlay.Parent)
		testenv.Must(t, syscall.Kill(overlay.Parent, syscall.SIGTERM))
		testenv.WaitGone(t, children...)
	})

	s.awaitText("Choose a model")
	s.say(testenv.Model(t))
	s.awaitText("Ask OSagent")
	s.say("Run the command: uname")
	var log []protocol.Entry
	testenv.Eventually(t, "the run ends", func() bool {
		if chats := service.chats(); len(chats) > 0 {
			log = service.log(chats[0].ID)
		}
		return len(recordsOf[protocol.RunEnded](log)) > 0
	})
	if results := recordsOf[protocol.ToolResult](log); len(results) != 1 || results[0].Content != "[OK]\nLinux" {
		t.Fatalf("log = %+v", log)
	}
	s.awaitText("Linux")
}

func TestAMissingHotkeyIsExplained(t *testing.T) {
	s := newWorld(t).withScreen()
	s.serveWithHotkey()
	for says, more := range map[string][]string{"is taken by another program": nil, "osagent toggle": {"WAYLAND_DISPLAY=absent", "GDK_BACKEND=x11"}} {
		second := newWorld(t)
		second.env = slices.Concat(s.env, []string{"HOME=" + second.home}, more)
		service := second.serve()
		service.awaitStderr("No hotkey")
		if status, _ := call[protocol.Status](service, "GET", "/api/status", ""); !strings.Contains(status.HotkeyProblem, says) {
			t.Errorf("status = %+v", status)
		}
	}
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
	s.awaitText("New chat") // the last line, so the window has grown to fit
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
