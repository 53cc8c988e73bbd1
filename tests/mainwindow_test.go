package tests

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// launch starts the app as its icon does, and waits for the main window.
func (s screen) launch() {
	s.t.Helper()
	s.command(s.program("osagent-desktop")).want(0, "", "")
	s.main().awaitShown(true)
}

func TestFirstRunWithARealModel(t *testing.T) {
	s := newWorld(t).withScreen().main()
	testenv.Must(t, os.Remove(s.data.Config()))
	s.launch() // which starts the service, and leaves it running
	address, err := datadir.ReadAddress(s.data.Gateway())
	testenv.Must(t, err)
	service := service{&process{t: t}, address}
	core := testenv.ProcessOf(t, s.xdotool("getwindowpid", s.window(s.title))).Parent
	t.Cleanup(func() {
		children := testenv.Descendants(t, core)
		testenv.Must(t, syscall.Kill(core, syscall.SIGTERM))
		testenv.WaitGone(t, children...)
	})

	s.awaitText("Choose another model")
	s.click("another")
	s.awaitText("GGUF file that you")
	s.click("already")
	s.say(testenv.Model(t))
	s.awaitText("used where it lies")
	s.xdotool("key", "Escape")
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

	s.clickTray(core, "Unload from memory")
	testenv.Eventually(t, "the model is unloaded", func() bool {
		status, _ := call[protocol.Status](service, "GET", "/api/status", "")
		return status.ModelState == protocol.Unloaded
	})
}

func TestARunOutlastsItsWindowAndCallsTheUserBack(t *testing.T) {
	release := make(chan struct{})
	s := newWorld(t, inHalves(release), modeltest.Call("clarify", `{"question":"Which <b>walrus</b>?"}`)).withScreen().main()
	notes := s.serveNotifications()
	s.configure(`"desktop": {"keepOverlayReady": false}`)
	service := s.serveWithHotkey()
	s.launch()
	first := s.window(s.title)
	s.awaitText("Ask OSagent")
	s.say("talk")
	s.awaitText("First half")

	t.Log("a second launch brings up the same window")
	s.xdotool("windowminimize", "--sync", first)
	if s.launch(); s.window(s.title) != first {
		t.Error("there is another window")
	}
	s.place()
	s.xdotool("windowsize", "--sync", first, "900", "600", "windowmove", "--sync", first, "60", "70")
	place := s.place()

	t.Log("closed, its process ends, and the run goes on")
	process := testenv.ProcessOf(t, s.xdotool("getwindowpid", first))
	s.xdotool("key", "alt+F4")
	testenv.WaitGone(t, process)
	s.trayItem(service.Process.Pid, "Working: talk")
	s.launch()
	s.awaitText("First half")
	process = testenv.ProcessOf(t, s.xdotool("getwindowpid", s.window(s.title)))
	s.xdotool("key", "alt+F4")
	testenv.WaitGone(t, process) // the service hears of it only after it has left the screen
	close(release)
	notes.click(notes.await("Done: talk|First half. Second half."))
	s.awaitText("First half. Second half")
	if now := s.place(); now != place {
		t.Errorf("the window was at %s, and came back at %s", place, now)
	}

	t.Log("a killed web view comes back on the same chat")
	service.killWebViews()
	service.awaitStderr("The main window ended")
	s.awaitText("First half. Second half")

	t.Log("a question in another chat is announced, until it is seen")
	service.startChat("choose")
	id := notes.await("Needs your answer: choose|Which &lt;b&gt;walrus&lt;/b&gt;?")
	s.clickTray(service.Process.Pid, "Needs you: choose")
	s.awaitText("Type your answer")
	notes.awaitClosed(id)
	s.clickTray(service.Process.Pid, "talk") // a recent chat
	s.awaitText("First half. Second half")
	s.clickTray(service.Process.Pid, "Settings…")
	s.awaitText("Start at login")
}

// place describes the window's position and size once it is at rest, since a window manager animates it.
func (s screen) place() (now string) {
	s.t.Helper()
	testenv.Eventually(s.t, "the window is at rest", func() bool {
		time.Sleep(400 * time.Millisecond)
		before := now
		_, geometry, _ := strings.Cut(s.xdotool("getwindowgeometry", s.window(s.title)), "\n")
		now = strings.Join(strings.Fields(geometry), " ")
		return now != "" && now == before
	})
	return now
}

func TestWithNoTrayARunOutlastsItsWindow(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	s := newWorld(t, inHalves(release)).withScreen().main()
	s.env = append(s.env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+s.home+"/no-bus")
	s.configure(`"desktop": {"keepOverlayReady": false}`)
	service := s.serve()
	service.awaitStderr("there is no tray icon")
	chat := service.startChat("talk of walruses")
	s.launch()
	s.xdotool("key", "alt+F4")
	s.awaitShown(false)
	close(release)
	if ends := recordsOf[protocol.RunEnded](service.finish(chat)); ends[0].Status != protocol.Finished {
		t.Errorf("ends = %+v", ends)
	}
	s.launch()
	s.awaitText("walruses")
}
