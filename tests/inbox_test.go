package tests

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestWhatAWatcherSortedIsUndoneFromItsNotification(t *testing.T) {
	testenv.Program(t, "bwrap")
	s := newWorld(t, modeltest.Bash("mkdir Documents && mv a.pdf Documents"), modeltest.Say("Sorted.")).withScreen()
	notes := s.serveNotifications()
	s.configure(`"desktop": {"keepOverlayReady": false}`)
	downloads := filepath.Join(s.home, "Downloads")
	in := func(name string) string { return filepath.Join(downloads, name) }
	testenv.Write(t, in("notes.txt"), "mine")
	s.osagent("watch", "add", "Sort", downloads, "Sort whatever lands in Downloads", "--pattern", "*.pdf").output()
	service := s.serve()
	run := func(replies ...modeltest.Reply) {
		s.model.Add(replies...)
		call[protocol.AutomationRun](service, "POST", "/api/automations/Sort/runs", "")
	}

	testenv.Write(t, in("a.pdf"), "a")
	id := notes.await("Done: Sort|2 changes. Sorted.")
	s.trayItem(service.Process.Pid, "Inbox (1)")
	s.trayItem(service.Process.Pid, "Done: Sort")
	notes.press(id, "Undo")
	notes.await("Undone: Sort|Put back 2 changes. Redo is in the chat.")
	if !testenv.Exists(in("a.pdf")) || testenv.Exists(in("Documents")) {
		t.Error("the file is not back")
	}
	s.trayItem(service.Process.Pid, "Inbox")

	t.Log("what has changed since is left alone, and named")
	run(modeltest.Bash("echo theirs > notes.txt; echo b > b.txt"), modeltest.Say("Written."))
	id = notes.await("Done: Sort|2 changes. Written.")
	testenv.Write(t, in("notes.txt"), "edited later")
	notes.press(id, "Undo")
	notes.eventually("the conflict is told of", func() bool {
		return strings.HasPrefix(notes.shown[len(notes.shown)-1], "Partly undone: Sort|Put back 1 change. Left alone: notes.txt (")
	})
	if testenv.Read(t, in("notes.txt")) != "edited later" || testenv.Exists(in("b.txt")) {
		t.Error("the wrong file was put back")
	}

	t.Log("a question is announced once, even after a crash")
	run(modeltest.Call("clarify", `{"question":"Which kind?"}`))
	notes.await("Needs your answer: Sort|Which kind?")
	testenv.Must(t, service.Process.Signal(syscall.SIGKILL))
	service.wait()
	service = s.serve()
	s.trayItem(service.Process.Pid, "Needs your answer: Sort")

	t.Log("seen in another process, an item is withdrawn")
	run(modeltest.Say("All is in order."))
	id = notes.await("Done: Sort|All is in order.")
	s.osagent("inbox", "seen").output()
	notes.awaitClosed(id)
	notes.eventually("nothing was said twice", func() bool {
		return len(notes.shown) == 6 && !slices.Contains(notes.actions[id-1], "Undo")
	})
}
