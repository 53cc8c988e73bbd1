package gateway_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"osagent/backend/gateway"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// withKey returns the world as the holder of a new key finds it.
func (w *world) withKey(request protocol.KeyRequest) *world {
	holder := *w
	holder.token = call[protocol.Key](w, "POST /api/keys", encoded(request)).Secret
	return &holder
}

// conforms checks a document against a schema of the OpenAPI description.
func (w *world) conforms(name, document string) {
	w.Helper()
	described, err := gateway.Describe()
	testenv.Must(w, err)
	var whole struct {
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}
	testenv.Must(w, json.Unmarshal([]byte(strings.ReplaceAll(string(described), "#/components/schemas/", "#/$defs/")), &whole))
	schema, err := (&jsonschema.Schema{Ref: "#/$defs/" + name, Defs: whole.Components.Schemas}).Resolve(nil)
	testenv.Must(w, err)
	var value any
	testenv.Must(w, json.Unmarshal([]byte(document), &value))
	testenv.Must(w, schema.Validate(value))
}

func TestTheOpenAPIFileIsCurrent(t *testing.T) {
	if described, err := gateway.Describe(); err != nil || string(described) != testenv.Read(t, "../../docs/openapi.json") {
		t.Errorf("docs/openapi.json is out of date; run `go run ./build generate` (%v)", err)
	}
}

func TestAKeyStartsFollowsApprovesAndUndoes(t *testing.T) {
	w := newWorld(t)
	k := w.withKey(protocol.KeyRequest{Name: "script", Workspace: w.work, Approves: true})
	c := k.newChat("")
	events := k.open("GET "+c.path+"/events", "")
	defer events.Body.Close()
	outside := filepath.Join(w.home, "outside", "b")
	testenv.Write(t, filepath.Join(w.home, "outside", "a"), "")
	question, _ := c.talk("go", write("a"), write(outside), ok).Pending()
	k.refuses("POST "+c.path+"/answer", encoded(protocol.Answer{QuestionID: question.ID, Approved: true, Scope: protocol.Always}), 403, "for always")
	k.do("POST "+c.path+"/answer", encoded(protocol.Answer{QuestionID: question.ID, Approved: true}))
	last := ""
	for lines := bufio.NewScanner(events.Body); !strings.Contains(last, `"run_ended"`) && lines.Scan(); {
		if data, found := strings.CutPrefix(lines.Text(), "data: "); found {
			last = data
		}
	}
	w.conforms("ChatEvent", last)
	_, snapshot := k.request("GET "+c.path, "")
	w.conforms("Snapshot", snapshot)
	w.contains(snapshot, `"receipt"`, `"origin":"api"`, `"confineReads":true`)
	changes := call[protocol.Changes](k, "GET "+c.path+"/runs/"+c.settled()[0].Run+"/changes", "")
	_, restored := k.request("POST "+c.path+"/undo", "{}")
	w.conforms("Restored", restored)
	if _, err := os.Stat(outside); err == nil || changes.Total != 2 {
		t.Errorf("%+v, then %s", changes, restored)
	}
}

func TestAKeyCannotWidenItsRights(t *testing.T) {
	w := newWorld(t)
	w.do("PUT /api/agents/editor", `{"base":"","text":"persona: x"}`)
	own := w.newChat(w.work)
	run := own.talk("go", write("a"), ok)[0].Run
	k := w.withKey(protocol.KeyRequest{Name: "script", Agent: "Editor"})
	c := k.newChat("")
	for _, route := range []string{
		"PATCH /api/settings", "GET /api/settings", "POST /api/keys", "GET /api/keys", "POST /api/grants", "PUT /api/agents/editor", "PUT /api/model", "POST /api/providers",
		"GET /api/chats", "GET /api/memory", "GET /api/privacy/sent", "POST /api/documents/read", "POST " + c.path + "/export", "GET /ws", "GET /ws?chat=" + own.id,
	} {
		k.refuses(route, "{}", 403, "a key cannot use")
	}
	for _, route := range []string{"GET " + own.path, "GET " + own.path + "/events", "POST " + own.path + "/undo", "DELETE " + own.path, "POST /api/chats/-/undo", "GET " + c.path + "/runs/" + run + "/diff?path=a"} {
		k.refuses(route, "", 404, "no such")
	}
	k.refuses("POST "+c.path+"/undo", encoded(protocol.Selection{Run: run}), 409, "nothing")
	w.withKey(protocol.KeyRequest{Name: "other"}).refuses("GET "+c.path, "", 404, "no such chat")
	k.refuses("POST /api/chats", `{"agent":"osagent"}`, 403, "only the agent editor")
	k.refuses("POST /api/chats", encoded(protocol.NewChat{Workspace: w.work}), 403, "only in scratch")
	k.refuses("POST "+c.path+"/messages", encoded(protocol.Message{Attachments: []string{w.work}}), 403, "uploads")

	w.model.Add(modeltest.Call("read_file", `{"path":"~/work/a"}`), ok)
	c.send(protocol.Message{Attachments: []string{call[protocol.Location](k, "POST /api/uploads?name=a.txt", "hello").Path}})
	question, _ := c.settled().Pending()
	k.refuses("POST "+c.path+"/answer", encoded(protocol.Answer{QuestionID: question.ID, Approved: true}), 403, "cannot approve")
	k.do("POST "+c.path+"/answer", encoded(protocol.Answer{QuestionID: question.ID}))
	if result := transcript.Records[protocol.ToolResult](c.settled()); result[0].Status != protocol.CallBlocked {
		t.Errorf("%+v", result)
	}
}

func TestRevokingAKeyElsewhereEndsItsStreamsAndRuns(t *testing.T) {
	w := newWorld(t, modeltest.Hang("a"), modeltest.Hang("b"))
	k := w.withKey(protocol.KeyRequest{Name: "Script"})
	w.refuses("POST /api/keys", `{"name":"script"}`, 400, "already")
	_, listed := w.request("GET /api/keys", "")
	var stored string
	testenv.Must(t, w.engine.Keys().DB.Raw("SELECT name || hash || hint FROM api_keys").Scan(&stored).Error)
	w.contains(listed+stored, k.token[:8], "!"+k.token[8:])
	c := k.newChat("")
	c.send(protocol.Message{Text: "go"})
	streams := []*http.Response{k.open("GET "+c.path+"/events", ""), k.open("POST /v1/chat/completions", `{"stream":true,"messages":[{"role":"user","content":"go"}]}`)}
	w.awaitRequests(2)

	testenv.Must(t, w.terminal().Keys().Revoke("script"))
	for _, stream := range streams {
		rest, err := io.ReadAll(stream.Body)
		testenv.Must(t, err)
		w.contains(string(rest), "has been revoked", "![DONE]")
	}
	k.refuses("GET /v1/models", "", 401, "authentication_error")
	for _, listed := range call[[]protocol.Chat](w, "GET /api/chats", "") {
		w.contains(encoded(chat{w, listed.ID, "/api/chats/" + listed.ID}.settled()), `"status":"stopped"`)
	}
}

func TestAKeysLimits(t *testing.T) {
	w := newWorld(t)
	slow := w.withKey(protocol.KeyRequest{Name: "slow", PerMinute: 1})
	slow.do("GET /v1/models", "")
	if response, text := slow.request("GET /v1/models", ""); response.StatusCode != http.StatusTooManyRequests || response.Header.Get("Retry-After") == "" {
		t.Error(response.Status, text)
	}
	k := w.withKey(protocol.KeyRequest{Name: "busy"})
	k.refuses("POST /v1/chat/completions", `{"model":"`+strings.Repeat("x", 32<<20), 413, "32 MB")
	for range 4 {
		w.model.Add(modeltest.Hang(""))
		k.newChat("").send(protocol.Message{Text: "go"})
	}
	c := k.newChat("")
	k.refuses("POST "+c.path+"/messages", `{"text":"go"}`, 429, "4 chats at work")
	for range 32 {
		defer k.open("GET "+c.path+"/events", "").Body.Close()
	}
	k.refuses("GET "+c.path, "", 429, "32 requests open")
	w.awaitRequests(4)
}
