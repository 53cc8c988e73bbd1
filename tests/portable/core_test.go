package portable

import (
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestAFileTaskIsUndoneAndRedone(t *testing.T) {
	c := newComputer(t,
		modeltest.Call("read_file", `{"path":"list.txt"}`),
		modeltest.Call("edit_file", `{"path":"list.txt","old_str":"milk","new_str":"tea\nrice"}`),
		modeltest.Call("write_file", `{"path":"notes/résumé.md","content":"# Hello\n"}`),
		modeltest.Call("move_files", `{"moves":[{"from":"*.jpg","to":"Pictures/"}]}`),
		modeltest.Say("All tidy"),
	)
	testenv.Write(t, c.path("list.txt"), "eggs\r\nmilk\r\n")
	testenv.Write(t, c.path("海.JPG"), "a picture")
	before := testenv.Photograph(t, c.work)

	c.has(c.run(0, "ask", "tidy up"), "All tidy", "modified list.txt", "added    notes/", "moved    海.JPG → Pictures/海.JPG")
	c.has(c.model.Requests()[1].Last(), "eggs\n", "milk")
	for name, want := range map[string]string{"list.txt": "eggs\r\ntea\r\nrice\r\n", "notes/résumé.md": "# Hello\n", "Pictures/海.JPG": "a picture"} {
		if got := testenv.Read(t, c.path(name)); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	after := testenv.Photograph(t, c.work)

	c.has(c.run(0, "undo"), "Undid", "modified list.txt")
	c.looksLike(before)
	c.has(c.run(0, "redo"), "Redid")
	c.looksLike(after)

	testenv.Write(t, c.path("list.txt"), "my own edit")
	c.has(c.run(1, "undo"), "list.txt: it has changed since")
	if got := testenv.Read(t, c.path("list.txt")); got != "my own edit" || !testenv.Exists(c.path("海.JPG")) {
		t.Errorf("an undo after my edit left %q, in %q", got, testenv.Photograph(t, c.work).Paths())
	}
}

func TestTheFileToolsKeepToTheirFolder(t *testing.T) {
	c := newComputer(t,
		modeltest.Call("write_file", `{"path":"../outside.txt","content":"x"}`),
		modeltest.Call("read_file", `{"path":"~/.ssh/id_ed25519"}`),
		modeltest.Say("I could not"),
	)
	testenv.Write(t, c.path("../.ssh/id_ed25519"), "a private key")
	output, _ := c.command("ask", "go").CombinedOutput()
	c.has(string(output), "I could not")
	c.has(c.model.Requests()[1].Last(), "outside this chat")
	c.has(c.model.Requests()[2].Last(), "hidden")
	if testenv.Exists(c.path("../outside.txt")) || strings.Contains(c.model.LastRequest().Raw, "a private key") {
		t.Errorf("it got out:\n%s", output)
	}
}

// The service runs it, since a command asks first where there is no sandbox.
func TestACommandIsUndone(t *testing.T) {
	command := "rm old.txt; echo made > new.txt; cat new.txt"
	if runtime.GOOS == "windows" {
		command = "Remove-Item old.txt; Set-Content new.txt made; Get-Content new.txt"
		if said, _ := exec.Command("powershell", "-NoProfile", "-Command", "6*7").Output(); !strings.Contains(string(said), "42") {
			testenv.Unavailable(t, "PowerShell does not work here; Wine's is an empty program")
		}
	}
	c := newComputer(t, modeltest.Bash(command), modeltest.Say("Replaced"))
	testenv.Write(t, c.path("old.txt"), "old")
	before := testenv.Photograph(t, c.work)

	c.serve().runTask(c.work)
	c.has(c.model.LastRequest().Last(), "made", "[OK]")
	if testenv.Exists(c.path("old.txt")) || strings.TrimSpace(testenv.Read(t, c.path("new.txt"))) != "made" {
		t.Errorf("the command left %q", testenv.Photograph(t, c.work).Paths())
	}
	c.has(c.run(0, "undo"), "deleted  old.txt", "added    new.txt")
	c.looksLike(before)
}

func TestTheServiceRunsATaskThatTheTerminalUndoes(t *testing.T) {
	c := newComputer(t, modeltest.Call("write_file", `{"path":"a.txt","content":"new"}`), modeltest.Say("Written"))
	testenv.Write(t, c.path("a.txt"), "old")
	testenv.Must(t, os.Mkdir(c.path("empty"), 0o755))
	before := testenv.Photograph(t, c.work)
	s := c.serve()

	if status := call[protocol.Status](s, "GET", "/api/status", ""); status.Model != "scripted" {
		t.Errorf("status = %+v", status)
	}
	stranger := s
	stranger.Token = "wrong"
	if status, _ := stranger.send("GET", "/api/status", ""); status != http.StatusUnauthorized {
		t.Errorf("a wrong token got %d", status)
	}
	_, page := stranger.send("GET", "/", "")
	c.has(string(page), "<script")
	c.has(c.run(1, "serve", "--gateway-port", "0"), "already running")

	s.runTask(c.work)
	if got := testenv.Read(t, c.path("a.txt")); got != "new" {
		t.Errorf("a.txt holds %q", got)
	}
	c.has(c.run(0, "list"), "Do the task")
	c.has(c.run(0, "undo"), "modified a.txt")
	c.looksLike(before)
}

// runTask has a new chat run to its end, and approves what it asks.
func (s service) runTask(folder string) {
	s.t.Helper()
	chat := "/api/chats/" + call[protocol.Chat](s, "POST", "/api/chats", `{"workspace":`+modeltest.Quote(folder)+`}`).ID
	call[protocol.Started](s, "POST", chat+"/messages", `{"text":"Do the task"}`)
	seen := 0
	testenv.Eventually(s.t, "the run ends", func() bool {
		for _, entry := range call[protocol.Snapshot](s, "GET", chat, "").Entries[seen:] {
			seen++
			switch record := entry.Body.Value.(type) {
			case protocol.Question:
				call[struct{}](s, "POST", chat+"/answer", `{"approved":true,"questionId":"`+record.ID+`"}`)
			case protocol.RunEnded:
				if record.Status != protocol.Finished {
					s.t.Fatalf("the run ended as %+v", record)
				}
				return true
			}
		}
		return false
	})
}
