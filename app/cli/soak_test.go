package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"osagent/app/service"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// asProgram makes the test's own binary act as osagent, so that the race detector watches the terminal too.
const asProgram = "OSAGENT_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

// soak is a service in this process, where its goroutines can be counted.
type soak struct {
	*testing.T
	datadir.Address
	home   string
	client http.Client
}

// In each wave, twenty chats and a terminal take a turn at once. A chat is replaced after
// five, so that all waves hold as much. OSAGENT_SOAK sets how long it goes on, as in "10m".
func TestTwentyChatsBesideATerminalLeakNothing(t *testing.T) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("OSAGENT_SOAK"), "0s"))
	testenv.Must(t, err)
	s, chats := startSoak(t), make([]string, 20)
	var first holdings
	began, reported := time.Now(), time.Time{}
	for wave, last := 0, false; !last && !t.Failed(); wave++ {
		var turns sync.WaitGroup
		for i := range chats {
			turns.Go(func() {
				if chats[i] != "" && (wave+i)%5 == 0 {
					ask[struct{}](s, "DELETE", "/api/chats/"+chats[i], "")
					chats[i] = ""
				}
				if chats[i] == "" { // two chats share each folder, and so wait for each other's leases
					chats[i] = ask[protocol.Chat](s, "POST", "/api/chats", `{"workspace":`+modeltest.Quote(s.folder(i/2))+`}`).ID
				}
				s.turn(chats[i], fmt.Sprintf("task %d-%d", i, wave))
			})
		}
		turns.Go(func() { s.terminalTurn(fmt.Sprintf("task 20-%d", wave)) })
		turns.Wait()

		last = wave > 0 && time.Since(began) >= length
		if wave == 0 || last || time.Since(reported) > time.Minute {
			now := s.atRest(first)
			first, reported = cmp.Or(first, now), time.Now()
			t.Logf("wave %d at %v: %+v", wave+1, time.Since(began).Round(time.Second), now)
		}
	}
}

func startSoak(t *testing.T) *soak {
	dir, model := testenv.DataDir(t), modeltest.Start(t)
	s := &soak{T: t, home: filepath.Dir(string(dir)), client: http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	for _, name := range []string{datadir.Variable, "DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_CONFIG_HOME", "SHELL"} {
		t.Setenv(name, "")
	}
	testenv.SetHome(t, s.home)
	testenv.Write(t, dir.Config(), `{"model": {"url": "`+model.URL+`", "name": "scripted"}}`)
	steps := modeltest.Steps(func(message string) []modeltest.Reply {
		task := message[strings.LastIndex(message, " ")+1:]
		file, _, _ := strings.Cut(task, "-")
		return []modeltest.Reply{
			modeltest.Bash("echo " + task + " > " + modeltest.Quote(file+".txt")),
			modeltest.Call("read_file", `{"path":`+modeltest.Quote(file+".txt")+`}`),
			func(stream *modeltest.Stream) { modeltest.Say("It holds " + stream.Request.Last())(stream) },
		}
	})
	model.Always(func(stream *modeltest.Stream) {
		stream.Writer.Header().Set("Connection", "close") // a pool of idle ones would blur the counts
		steps(stream)
	})
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() {
		ended <- service.Run(ctx, service.Options{Dir: dir, Reach: service.Reach{Port: new(uint16)}, Log: t.Output()})
	}()
	t.Cleanup(func() {
		stop()
		testenv.Must(t, <-ended)
	})
	testenv.Eventually(t, "the service is up", func() bool {
		s.Address, _ = datadir.ReadAddress(dir.Gateway())
		return s.URL != ""
	})
	return s
}

func (s *soak) folder(number int) string {
	folder := filepath.Join(s.home, fmt.Sprint("work", number))
	s.must(os.MkdirAll(folder, 0o755))
	return folder
}

// must may be called from any goroutine, which it ends on an error.
func (s *soak) must(err error) {
	if s.Helper(); err != nil {
		s.Error(err)
		runtime.Goexit()
	}
}

func ask[Reply any](s *soak, method, path, body string) (reply Reply) {
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	s.must(err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := s.client.Do(request)
	s.must(err)
	defer response.Body.Close()
	if data, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK || json.Unmarshal(data, &reply) != nil {
		s.must(fmt.Errorf("%s %s: %s: %s", method, path, response.Status, data))
	}
	return reply
}

// turn follows a run as a window does.
func (s *soak) turn(chat, message string) {
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, s.URL+"/ws?chat="+chat, &websocket.DialOptions{HTTPClient: &s.client, Subprotocols: []string{"osagent", "bearer." + s.Token}})
	s.must(err)
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(-1)
	for answer := ""; ; {
		var event protocol.Tagged[protocol.Event]
		s.must(wsjson.Read(ctx, socket, &event))
		if _, opened := event.Value.(protocol.Snapshot); opened {
			ask[protocol.Started](s, "POST", "/api/chats/"+chat+"/messages", `{"text":"`+message+`"}`)
			ask[[]protocol.Chat](s, "GET", "/api/chats?limit=20", "")
		}
		entry, _ := event.Value.(protocol.Entry)
		switch record := entry.Body.Value.(type) {
		case protocol.Reply:
			answer = record.Text
		case protocol.RunEnded:
			if record.Status != protocol.Finished || !strings.Contains(answer, strings.TrimPrefix(message, "task ")) {
				s.Errorf("%s ended with %+v and %q", message, record, answer)
			}
			return
		}
	}
}

// terminalTurn works in a folder that two of the service's chats use, and undoes its own change.
func (s *soak) terminalTurn(message string) {
	run := func(arguments ...string) (stdout, stderr string) {
		self, err := os.Executable()
		s.must(err)
		var out, notes bytes.Buffer
		program := exec.Command(self, arguments...)
		program.Dir, program.Env, program.Stdout, program.Stderr = s.folder(0), append(os.Environ(), asProgram+"=1"), &out, &notes
		if err := program.Run(); err != nil {
			s.must(fmt.Errorf("%q: %w: %s", arguments, err, &notes))
		}
		return out.String(), notes.String()
	}
	if answer, notes := run("ask", message); !strings.Contains(answer, strings.TrimPrefix(message, "task ")) {
		s.Errorf("%s was answered with %q: %s", message, answer, notes)
	}
	run("undo", "--file", "20.txt")
	// Or else the service, having listed it at work, would keep it loaded for half an hour.
	for _, chat := range ask[[]protocol.Chat](s, "GET", "/api/chats", "") {
		if chat.Title == message {
			ask[struct{}](s, "DELETE", "/api/chats/"+chat.ID, "")
		}
	}
}

// holdings is what this process holds, the test's own share included.
type holdings struct {
	Goroutines, Descriptors, Children int
	HeapKB, ResidentKB                uint64
}

// atRest waits until the counts stand still, at no more than those of the first wave if it has been.
func (s *soak) atRest(first holdings) (now holdings) {
	for deadline, same := time.Now().Add(time.Minute), 0; same < 3; time.Sleep(50 * time.Millisecond) {
		before := now
		descriptors, _ := os.ReadDir("/proc/self/fd")
		now = holdings{Goroutines: runtime.NumGoroutine(), Descriptors: len(descriptors), Children: len(testenv.Descendants(s, os.Getpid()))}
		grown := first != holdings{} && (now.Goroutines > first.Goroutines || now.Descriptors > first.Descriptors || now.Children > first.Children)
		if same++; now != before || grown {
			same = 0
		}
		if time.Now().After(deadline) {
			_ = pprof.Lookup("goroutine").WriteTo(s.Output(), 1)
			s.Fatalf("after the first wave it held %+v, and now %+v", first, now)
		}
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // pools empty on the second
	runtime.ReadMemStats(&memory)
	now.HeapKB = memory.HeapAlloc >> 10
	_, resident, _ := strings.Cut(testenv.Read(s, "/proc/self/status"), "VmRSS:")
	_, _ = fmt.Sscan(resident, &now.ResidentKB)
	return now
}
