package gateway_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"osagent/backend/engine"
	"osagent/backend/gateway"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// world is a gateway over a real engine, in a home of its own, with a scripted model.
type world struct {
	*testing.T
	dir        datadir.Dir
	home, work string
	model      *modeltest.Server
	engine     *engine.Engine
	server     *httptest.Server
	pages      []string
	// token is what its requests are made with.
	token string
}

func (w *world) Quit()                   {}
func (w *world) Restart() error          { return nil }
func (w *world) ShowOverlay() error      { return nil }
func (w *world) ToggleOverlay() error    { return nil }
func (w *world) StartAtLogin(bool) error { return nil }

func (w *world) PressNotification(string) error { return nil }
func (w *world) HotkeyProblem() string          { return "" }

func (w *world) ShowWindow(to protocol.Destination) error {
	w.pages = append(w.pages, to.Page)
	return nil
}

func (w *world) TryHotkey(keys string) error {
	if keys == "Alt+Tab" {
		return errors.New("another app has it")
	}
	return nil
}

func newWorld(t *testing.T, replies ...modeltest.Reply) *world {
	w := &world{T: t, token: "token", dir: testenv.DataDir(t), model: modeltest.Start(t, replies...)}
	w.home = filepath.Dir(string(w.dir))
	w.work = filepath.Join(w.home, "work")
	testenv.SetHome(t, w.home)
	t.Setenv("OSAGENT_KEYRING", "off")
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	testenv.Must(t, os.Mkdir(w.work, 0o755))
	testenv.Write(t, w.dir.Config(), `{"model": {"url": "`+w.model.URL+`"}}`)
	w.start()
	t.Cleanup(w.stop)
	return w
}

func (w *world) start() {
	var err error
	w.engine, err = engine.Open(w.dir, engine.Options{Origin: "gateway", ShowsArtifacts: true})
	testenv.Must(w, err)
	w.server = httptest.NewUnstartedServer(nil)
	w.server.Config.Handler = gateway.New(w.engine, gateway.Options{Token: "token", Names: []string{"nas.example", "agent.example:8443"}, Desktop: w})
	w.server.Start()
}

func (w *world) stop() {
	testenv.Must(w, w.engine.Close())
	w.server.Close()
}

// terminal opens a second engine on the same data, as `osagent ask` does.
func (w *world) terminal() *engine.Engine {
	e, err := engine.Open(w.dir, engine.Options{Origin: "terminal"})
	testenv.Must(w, err)
	w.Cleanup(func() { testenv.Must(w, e.Close()) })
	return e
}

// request takes a route as in "GET /api/status".
func (w *world) request(route, body string) (*http.Response, string) {
	w.Helper()
	response := w.open(route, body)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	testenv.Must(w, err)
	return response, string(data)
}

// open is request, with the reply's body left to be read.
func (w *world) open(route, body string) *http.Response {
	w.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, w.server.URL+path, strings.NewReader(body))
	testenv.Must(w, err)
	request.Header.Set("Authorization", "Bearer "+w.token)
	response, err := w.server.Client().Do(request)
	testenv.Must(w, err)
	return response
}

func call[Out any](w *world, route, body string) (out Out) {
	w.Helper()
	response, text := w.request(route, body)
	if response.StatusCode != http.StatusOK || text == "null\n" {
		w.Fatalf("%s: %s %s", route, response.Status, text)
	}
	testenv.Must(w, json.Unmarshal([]byte(text), &out))
	return out
}

func (w *world) do(route, body string) {
	w.Helper()
	call[struct{}](w, route, body)
}

func (w *world) refuses(route, body string, status int, says string) {
	w.Helper()
	if response, text := w.request(route, body); response.StatusCode != status || !strings.Contains(text, says) {
		w.Errorf("%s %.100s: %s %s", route, body, response.Status, text)
	}
}

func (w *world) contains(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == negated {
			w.Errorf("want %q in %s", part, text)
		}
	}
}

func encoded[Value any](value Value) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// socket returns a function that reads the next message.
func socket[V protocol.Variant](w *world, query string) func() (V, error) {
	ctx, cancel := context.WithTimeout(w.Context(), time.Minute)
	w.Cleanup(cancel)
	connection, _, err := websocket.Dial(ctx, w.server.URL+"/ws"+query, &websocket.DialOptions{Subprotocols: []string{"osagent", "bearer.token"}})
	testenv.Must(w, err)
	w.Cleanup(func() { _ = connection.CloseNow() })
	return func() (V, error) {
		var message protocol.Tagged[V]
		err := wsjson.Read(ctx, connection, &message)
		return message.Value, err
	}
}

// until reads messages up to one that matches.
func until[V any](w *world, next func() (V, error), matches func(V) bool) V {
	w.Helper()
	for {
		value, err := next()
		if testenv.Must(w, err); matches(value) {
			return value
		}
	}
}

type chat struct {
	*world
	id, path string
}

func (w *world) newChat(workspace string) chat {
	id := call[protocol.Chat](w, "POST /api/chats", encoded(protocol.NewChat{Workspace: workspace})).ID
	return chat{w, id, "/api/chats/" + id}
}

func (c chat) send(message protocol.Message) protocol.Started {
	c.Helper()
	return call[protocol.Started](c.world, "POST "+c.path+"/messages", encoded(message))
}

func (c chat) snapshot() protocol.Snapshot {
	return call[protocol.Snapshot](c.world, "GET "+c.path, "")
}

// settled waits until the run has ended or asks something.
func (c chat) settled() (log transcript.Log) {
	c.Helper()
	testenv.Eventually(c, "the run has settled", func() bool {
		log = c.snapshot().Entries
		return log.State() != protocol.Running
	})
	return log
}

func (c chat) talk(text string, replies ...modeltest.Reply) transcript.Log {
	c.Helper()
	c.model.Add(replies...)
	c.send(protocol.Message{Text: text})
	return c.settled()
}

func (w *world) awaitRequests(count int) {
	testenv.Eventually(w, "the model is asked", func() bool { return len(w.model.Requests()) >= count })
}

func held(release <-chan struct{}, reply modeltest.Reply) modeltest.Reply {
	return func(stream *modeltest.Stream) {
		select {
		case <-release:
			reply(stream)
		case <-stream.Gone:
		}
	}
}

func write(name string) modeltest.Reply {
	return modeltest.Call("write_file", `{"path":"`+name+`","content":"x"}`)
}

func kinds(log transcript.Log) string {
	var tags []string
	for _, entry := range log {
		if tag := entry.Body.Value.Tag(); tag != "intent" && tag != "outcome" {
			tags = append(tags, tag)
		}
	}
	return strings.Join(tags, " ")
}

var ok = modeltest.Say("ok")
