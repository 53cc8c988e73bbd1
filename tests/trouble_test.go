package tests

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// onSmallDisk gives the data folder a file system of 8 MB, which only the world's programs
// see there. It returns a function that runs a script on it.
func (w *world) onSmallDisk() (run func(script string)) {
	holder := w.command(testenv.Program(w.t, "unshare"), "-Urm", "sh", "-c", `mount -t tmpfs -o size=8m tmpfs "$0" && echo mounted >&2 && exec sleep 600`, string(w.data)).start()
	testenv.Eventually(w.t, "it is mounted", func() bool { return holder.stderr.String() != "" })
	if said := holder.stderr.String(); said != "mounted\n" {
		testenv.Unavailable(w.t, "a user namespace is needed: "+said)
	}
	w.through = []string{testenv.Program(w.t, "nsenter"), "--preserve-credentials", "-U", "-m", "-t", fmt.Sprint(holder.Process.Pid), "env", "-C", w.work}
	inside := string(w.data)
	w.data = datadir.Dir(fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, inside))
	w.configure("")
	return func(script string) {
		w.command(slices.Concat(w.through, []string{"sh", "-c", `cd "$0"; ` + script, inside})...).want(0, "", "")
	}
}

const (
	fill     = "cat /dev/zero >> filler 2>/dev/null; true"
	full     = "the disk is full. Free some space on it and try again"
	readOnly = "the data folder is read-only. Make it and its files writable, or set OSAGENT_HOME"
)

// finish waits for the chat's run, and returns the log.
func (s service) finish(chat string) (log []protocol.Entry) {
	testenv.Eventually(s.t, "the run ends", func() bool {
		log = s.log(chat)
		return len(log) > 0 && len(recordsOf[protocol.RunEnded](log[len(log)-1:])) == 1
	})
	return log
}

func (s service) refuses(method, path, body, reason string) {
	s.t.Helper()
	if failure, _ := call[protocol.Failure](s, method, path, body); !strings.Contains(failure.Error, reason) {
		s.t.Errorf("%s %s: %q, want %q in it", method, path, failure.Error, reason)
	}
}

func TestAFullDiskIsNamedAndWorkGoesOnOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	run := w.onSmallDisk()
	fillThen := func(reply modeltest.Reply) modeltest.Reply {
		return func(s *modeltest.Stream) {
			run(fill)
			reply(s)
		}
	}
	run(fill)
	w.osagent("ask", "hi").want(1, "", full) // a first start
	run("rm filler")

	testenv.Write(t, w.path("mine.txt"), "mine")
	w.model.Add(modeltest.Bash("echo finished-step"), fillThen(modeltest.Bash("rm mine.txt")))
	w.osagent("ask", "go").want(1, "", full)
	run(fill)
	settings := testenv.Read(t, w.data.Config())
	for _, arguments := range [][]string{{"ask", "again"}, {"serve", "--gateway-port", "0"}, {"config", "set", "max-tools", "7"}} {
		w.osagent(arguments...).want(1, "", full)
	}
	if said := w.osagent("doctor").output(); !strings.Contains(said, "The disk is full") {
		t.Errorf("doctor: %s", said)
	}
	if testenv.Read(t, w.path("mine.txt")) != "mine" || testenv.Read(t, w.data.Config()) != settings {
		t.Error("a file was harmed")
	}
	run("rm filler")

	s := w.serve()
	chat := s.chats()[0].ID
	messages := "/api/chats/" + chat + "/messages"
	w.model.Add(fillThen(modeltest.Say("lost")), modeltest.Say("back"))
	events := s.stream("/api/chats/" + chat + "/events")
	call[protocol.Started](s, "POST", messages, `{"text":"once more"}`)
	if told, _ := io.ReadAll(events); !strings.Contains(string(told), full) {
		t.Errorf("a watcher was told: %s", told)
	}
	s.refuses("POST", messages, `{"text":"and now?"}`, full)
	s.refuses("PATCH", "/api/settings", `{"agent.maxToolCalls":7}`, full)
	run("rm filler")
	call[protocol.Started](s, "POST", messages, `{"text":"go on"}`)
	if ends := recordsOf[protocol.RunEnded](s.finish(chat)); ends[len(ends)-1].Status != protocol.Finished || !strings.Contains(w.model.LastRequest().Raw, "finished-step") {
		t.Errorf("the same service did not go on: %+v", ends)
	}
}

func (s service) stream(path string) io.Reader {
	request, _ := http.NewRequest(http.MethodGet, s.URL+path, nil)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	testenv.Must(s.t, err)
	s.t.Cleanup(func() { response.Body.Close() })
	return response.Body
}

func TestAReadOnlyDataFolderIsNamed(t *testing.T) {
	t.Parallel()
	for name, protect := range map[string]string{
		"a read-only disk": "", "all of it": "chmod -R a-w .", "the folder alone": "chmod a-w .", "the database alone": "chmod a-w .osagent.db",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, modeltest.Say("one"), modeltest.Say("two"))
			on, off := `mount -o remount,ro,bind "$0"`, `mount -o remount,rw,bind "$0"`
			run := func(script string) { w.command("sh", "-c", `cd "$0"; `+script, string(w.data)).want(0, "", "") }
			if protect == "" {
				run = w.onSmallDisk()
			} else { // as an ordinary user, whoever runs the test
				on, off, w.through = protect, "chmod -R u+w .", []string{testenv.Program(t, "unshare"), "--map-user=1000", "--map-group=1000"}
			}
			w.osagent("ask", "hi").want(0, "one\n", "")
			run(on)
			w.osagent("ask", "hi").want(1, "", readOnly)
			if run(off); testenv.Exists(w.data.Database() + ".suspect") {
				t.Error("the database is taken to be damaged")
			}
			w.osagent("ask", "--continue", "hi").want(0, "two\n", "")
		})
	}
}

func TestEachDamagedDatabaseIsSetAsideAndWorkGoesOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, modeltest.Bash("echo 1 > made.txt"), modeltest.Say("one"), modeltest.Bash("echo 2 > made.txt"), modeltest.Say("two"))
	testenv.Write(t, w.path("notes/a.txt"), "The walrus sleeps.")
	w.osagent("ask", "first task").want(0, "one\n", "")
	w.osagent("knowledge", "add", "notes").output()
	undo, index := filepath.Join(w.data.Undo(), "history.db"), filepath.Join(string(w.data), ".knowledge", "index.db")
	testenv.Garble(t, undo, "made.txt")
	testenv.Garble(t, index, "walrus")
	testenv.Garble(t, w.data.Database(), `"text":"first task"`)

	s := w.serve() // none of it shows yet
	chat := "/api/chats/" + s.chats()[0].ID
	s.refuses("GET", chat, "", w.data.Database()+" is damaged. Quit OSagent")
	s.refuses("GET", "/api/undo/runs", "", undo+" is damaged. Quit OSagent")
	w.osagent("ask", "--continue", "hi").want(1, "", "is damaged. Quit OSagent")
	if aside, _ := filepath.Glob(w.data.Database() + ".damaged-*"); aside != nil {
		t.Fatalf("it was set aside under the service: %s", aside)
	}
	if said := w.osagent("doctor").output(); !strings.Contains(said, "is damaged") {
		t.Errorf("doctor: %s", said)
	}
	testenv.Must(t, s.Process.Signal(syscall.SIGTERM))
	s.wait()

	s = w.serve()
	if status, _ := call[protocol.Status](s, "GET", "/api/status", ""); !strings.Contains(status.DataNotice, "The chat database was damaged, and is kept as") {
		t.Errorf("the window is told %q", status.DataNotice)
	}
	call[struct{}](s, "DELETE", "/api/status/notice", "")
	ask := w.osagent("ask", "second task")
	if ask.want(0, "two\n", "Earlier runs can no longer be undone"); strings.Contains(ask.stderr.String(), "chat database") {
		t.Error("a dismissed notice came again")
	}
	w.prints("modified made.txt", "undo")
	w.prints("The walrus sleeps", "knowledge", "search", "walrus")
	said := w.osagent("doctor", "--json").output()
	for _, path := range []string{w.data.Database(), undo, index} {
		if !strings.Contains(said, path+".damaged-") {
			t.Errorf("doctor does not list what became of %s: %s", path, said)
		}
	}
}

func (w *world) fromTheFuture(path string) {
	db, err := sql.Open("sqlite", path)
	testenv.Must(w.t, err)
	_, err = db.Exec("PRAGMA user_version = 9999")
	testenv.Must(w.t, errors.Join(err, db.Close()))
}

func TestADatabaseFromANewerVersionIsLeftAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, modeltest.Bash("touch a"), modeltest.Say("one"), modeltest.Bash("rm a"), modeltest.Say("two"))
	w.osagent("ask", "hi").want(0, "one\n", "")
	const wayOn = "and is left as it is. Update OSagent, or set OSAGENT_HOME"
	w.fromTheFuture(filepath.Join(w.data.Undo(), "history.db"))
	w.osagent("undo").want(1, "", wayOn)
	if w.osagent("ask", "remove it").want(0, "two\n", "newer OSagent"); !testenv.Exists(w.path("a")) {
		t.Error("a step ran that could not have been undone")
	}
	w.fromTheFuture(w.data.Database())
	before := testenv.Read(t, w.data.Database())
	w.osagent("ask", "hi").want(1, "", wayOn)
	w.osagent("serve", "--gateway-port", "0").want(1, "", wayOn)
	if testenv.Read(t, w.data.Database()) != before {
		t.Error("it was changed")
	}
}

// The service's own words reach the window through a log, which a full disk cannot take.
func TestAServiceThatCannotStartSaysWhyInAWindow(t *testing.T) {
	t.Parallel()
	s := newWorld(t).withScreen()
	s.title = "OSagent could not start"
	s.onSmallDisk()(fill)
	icon := s.command(append(s.through, s.program("osagent-desktop"))...).start()
	s.awaitText("Free some space")
	s.xdotool("key", "alt+F4")
	icon.want(1, "", full)
}

func TestAModelServerThatHangsOrTalksNonsense(t *testing.T) {
	t.Parallel()
	page := func(s *modeltest.Stream) { _, _ = io.WriteString(s.Writer, "<html>Please sign in</html>") }
	for name, c := range map[string]struct {
		reply modeltest.Reply
		wayOn string
	}{
		"silence":       {func(s *modeltest.Stream) { <-s.Gone }, "Still waiting for the model. If its server is stuck, stop and try again"},
		"half a reply":  {modeltest.Hang("I was say"), "nothing arrived for 1s. Restart the server or, if it is only slow, raise model.streamIdleSeconds"},
		"a web page":    {page, "Check the address"},
		"broken chunks": {modeltest.Raw("data: \x1b[2J\xff{\"cho\n\n"), "restart the server, and check that it has the API that is chosen"},
		"other JSON":    {modeltest.Raw("data: {\"weather\":\"fine\"}\n\ndata: [DONE]\n\n"), "send a message to go on"},
		"a crash":       {modeltest.Fail(500, "\x00\x01"), "restart the server if it is your own"},
	} {
		// Each mostly waits, so all run at once.
		w := newWorld(t)
		testenv.Write(t, w.data.Config(), `{"model": {"url": "`+w.model.URL+`", "name": "scripted", "streamIdleSeconds": 1}}`)
		w.model.Always(c.reply)
		ask := w.osagent("ask", "hi").start()
		defer func() {
			if ask.want(1, "", c.wayOn); strings.ContainsAny(ask.stderr.String(), "\x00\x1b") {
				t.Errorf("%s: control characters reached the terminal", name)
			}
			w.model.Always(modeltest.Say("back"))
			w.osagent("ask", "--continue", "go on").want(0, "back\n", "")
		}()
	}
}
