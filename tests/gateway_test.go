package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (s service) startChat(text string) string {
	chat, _ := call[protocol.Chat](s, "POST", "/api/chats", "")
	if failure, status := call[protocol.Failure](s, "POST", "/api/chats/"+chat.ID+"/messages", `{"text":`+modeltest.Quote(text)+`}`); status != 200 {
		s.t.Fatal(failure.Error)
	}
	return chat.ID
}

// watch returns a function that reads the next event, and one that hangs up.
func (s service) watch(chatID string) (next func() protocol.Event, hangUp func()) {
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	s.t.Cleanup(cancel)
	socket, _, err := websocket.Dial(ctx, s.URL+"/ws?chat="+chatID, &websocket.DialOptions{Subprotocols: []string{"osagent", "bearer." + s.Token}})
	testenv.Must(s.t, err)
	socket.SetReadLimit(-1)
	return func() protocol.Event {
		var event protocol.Tagged[protocol.Event]
		testenv.Must(s.t, wsjson.Read(ctx, socket, &event))
		return event.Value
	}, func() { _ = socket.CloseNow() }
}

func TestGatewayRefusesStrangers(t *testing.T) {
	w := newWorld(t)
	s := w.serve()
	chat, _ := call[protocol.Chat](s, "POST", "/api/chats", "")
	for name, c := range map[string]struct {
		host, origin, token string
		refusal             int
	}{
		"a program":       {"", "", s.Token, 0},
		"our page":        {"", s.URL, s.Token, 0},
		"our window":      {"", "wails://wails", s.Token, 0},
		"no token":        {"", "", "", 401},
		"a wrong token":   {"", "", "wrong", 401},
		"a foreign host":  {"evil.example", "", s.Token, 403},
		"a foreign page":  {"", "http://evil.example", s.Token, 403},
		"both":            {"evil.example", "http://evil.example", s.Token, 403},
		"another port":    {"", "http://127.0.0.1:1", s.Token, 403},
		"a sandboxed one": {"", "null", s.Token, 403},
	} {
		for path, success := range map[string]int{"/api/chats": 200, "/ws?chat=" + chat.ID: 101} {
			request, _ := http.NewRequest(http.MethodGet, s.URL+path, nil)
			request.Host, request.Header = c.host, http.Header{
				"Origin": {c.origin}, "Authorization": {"Bearer " + c.token},
				"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"MDEyMzQ1Njc4OWFiY2RlZg=="},
			}
			response, err := http.DefaultClient.Do(request)
			testenv.Must(t, err)
			if response.Body.Close(); response.StatusCode != max(c.refusal, success) {
				t.Errorf("%s, %s: %s", name, path, response.Status)
			}
		}
	}
}

func TestAServiceOnAnotherAddressIsStillFoundByCommands(t *testing.T) {
	w := newWorld(t)
	w.env = append(w.env, "OSAGENT_GATEWAY_IP=127.0.0.2")
	s := w.serve()
	w.osagent("toggle").want(1, "", "no display")
	key := w.osagent("access-key").output()
	s.URL = strings.Replace(s.URL, "127.0.0.1", "127.0.0.2", 1)
	signedIn, status := call[protocol.SignedIn](s, "POST", "/api/sign-in", `{"accessKey":"`+key+`"}`)
	if status != 200 || signedIn.Token == "" || strings.Contains(s.stderr.String(), key) {
		t.Errorf("status %d, log %q", status, &s.stderr)
	}
}

func TestOneServiceForADataFolder(t *testing.T) {
	w := newWorld(t)
	s := w.serve()
	if info, _ := os.Stat(w.data.Gateway()); info.Mode().Perm() != 0o600 || strings.Contains(s.stderr.String(), s.Token) {
		t.Errorf("the token is exposed: mode %v, log %q", info.Mode(), &s.stderr)
	}
	w.osagent("serve", "--gateway-port", "0").want(1, "", "already running")
	w.osagent("toggle").want(1, "", "no display")
	newWorld(t).osagent("serve", "--gateway-port", s.URL[strings.LastIndex(s.URL, ":")+1:]).want(1, "", "choose another")
	testenv.Must(t, s.Process.Signal(syscall.SIGTERM))
	if s.want(0, "", ""); testenv.Exists(w.data.Gateway()) {
		t.Error("the address file outlived the service")
	}
}

func TestAClientThatKeepsReconnectingMissesNothing(t *testing.T) {
	var whole strings.Builder
	for i := range 12 {
		fmt.Fprintf(&whole, "w%d ", i)
	}
	release := make(chan struct{}, 1)
	w := newWorld(t, modeltest.Bash("echo 1"), func(stream *modeltest.Stream) {
		for word := range strings.FieldsSeq(whole.String()) {
			stream.Text(word + " ")
			<-release
		}
		stream.Finish("stop")
	})
	s := w.serve()
	chat := s.startChat("go")
	// Each connection lets one more word through as it opens, so words land before, in and after snapshots.
	for words := 1; ; words++ {
		next, hangUp := s.watch(chat)
		snapshot := next().(protocol.Snapshot)
		entries, text := snapshot.Entries, snapshot.Live.Text
		for strings.Count(text, " ") < words && len(recordsOf[protocol.RunEnded](entries)) == 0 {
			switch event := next().(type) {
			case protocol.TextDelta:
				text += event.Delta
			case protocol.Entry:
				entries = append(entries, event)
			}
		}
		hangUp()
		if stored := s.log(chat); !strings.HasPrefix(whole.String(), text) || !reflect.DeepEqual(entries, stored[:len(entries)]) {
			t.Fatalf("connection %d saw %q and %+v", words, text, entries)
		}
		if replies := recordsOf[protocol.Reply](entries); len(replies) == 2 {
			if replies[1].Text != whole.String() {
				t.Errorf("reply = %q", replies[1].Text)
			}
			return
		}
		release <- struct{}{}
	}
}

func TestAWindowFollowsARunInTheTerminal(t *testing.T) {
	release := make(chan struct{})
	w := newWorld(t, func(stream *modeltest.Stream) { <-release; modeltest.Say("late")(stream) })
	s := w.serve()
	first := w.osagent("ask", "go").start()
	testenv.Eventually(t, "the run has begun", func() bool { return len(w.model.Requests()) == 1 })
	next, hangUp := s.watch(s.chats()[0].ID)
	defer hangUp()
	next()
	close(release)
	if reply := next().(protocol.Entry).Body.Value.(protocol.Reply); reply.Text != "late" {
		t.Errorf("reply = %+v", reply)
	}
	next() // the run's end; the chat is idle from here
	first.wait()
	w.model.Add(modeltest.Say("later"))
	w.osagent("ask", "--continue", "more").want(0, "later\n", "")
	if started := next().(protocol.Entry); started.Body.Value.Tag() != "run_started" {
		t.Errorf("entry = %+v", started)
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	w := newWorld(t, modeltest.Hang("so"))
	s := w.serve()
	busy := "/api/chats/" + s.startChat("go")
	for _, c := range []struct {
		method, path, body string
		status             int
		says               string
	}{
		{"GET", "/api/chats/absent", "", 404, "no such chat"},
		{"GET", "/api/absent", "", 404, "no route"},
		{"GET", "/api/chats?limit=x", "", 400, "limit must be"},
		{"POST", "/api/chats", `{"folder":"/"}`, 400, "unknown field"},
		{"POST", "/api/chats", `{"workspace":"/"}`, 400, "too broad"},
		{"POST", "/api/chats", `{"workspace":"."}`, 400, "full path"},
		{"POST", busy + "/messages", `{"text":"more","replaces":2}`, 409, "already working"},
		{"POST", busy + "/answer", `{"questionId":"x"}`, 409, "no longer open"},
		{"POST", busy + "/messages", `{"text":"` + strings.Repeat("x", 32<<20) + `"}`, 413, "too large"},
		{"PUT", "/api/model", `{"file":"` + w.data.Config() + `"}`, 400, "not a GGUF model"},
	} {
		if failure, status := call[protocol.Failure](s, c.method, c.path, c.body); status != c.status || !strings.Contains(failure.Error, c.says) {
			t.Errorf("%s %s: %d %s", c.method, c.path, status, failure.Error)
		}
	}
}

func TestAServiceStartedFromAnIconFindsTheUsersTools(t *testing.T) {
	w := newWorld(t, modeltest.Bash("my-tool"), modeltest.Say("ok"))
	testenv.Write(t, w.home+"/.bash_profile", "echo Welcome; PATH=~/tools:$PATH")
	testenv.Write(t, w.home+"/tools/my-tool", "#!/bin/sh\necho found")
	testenv.Must(t, os.Chmod(w.home+"/tools/my-tool", 0o755))
	w.env = append(w.env, "PATH=/usr/bin:/bin", "SHELL="+testenv.Program(t, "bash"))
	w.configure(`"mcpServers": {"mine": {"command": "my-server"}}`)
	testenv.Write(t, w.home+"/tools/my-server", "#!/bin/sh\necho Error: the server was found >&2; exit 3")
	testenv.Must(t, os.Chmod(w.home+"/tools/my-server", 0o755))
	s := w.serve()
	if reply, _ := call[json.RawMessage](s, "POST", "/api/mcp/mine/restart", ""); !strings.Contains(string(reply), "the server was found") {
		t.Errorf("the MCP server: %s", reply)
	}
	s.startChat("go")
	testenv.Eventually(t, "the command has run", func() bool { return len(w.model.Requests()) == 2 })
	if told := w.model.LastRequest().Last(); told != "[OK]\nfound" {
		t.Errorf("the model was told %q", told)
	}
}

func TestStartAtLoginIsOnOnlyIfTheSystemHasIt(t *testing.T) {
	w := newWorld(t)
	s := w.serve()
	const on = `{"desktop.startAtLogin":true}`
	testenv.Write(t, w.home+"/.config", "a file is in the way")
	failure, _ := call[protocol.Failure](s, "PATCH", "/api/settings", on)
	if settings, _ := call[protocol.Settings](s, "GET", "/api/settings", ""); settings.StartAtLogin || !strings.Contains(failure.Error, "starts at login") {
		t.Errorf("on: %v, after %q", settings.StartAtLogin, failure.Error)
	}
	testenv.Must(t, os.Remove(w.home+"/.config"))
	if call[protocol.Settings](s, "PATCH", "/api/settings", on); !testenv.Exists(w.home + "/.config/autostart/osagent.desktop") {
		t.Error("there is no entry")
	}
}
