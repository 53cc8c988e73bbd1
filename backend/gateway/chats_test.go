package gateway_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osagent/backend/engine"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (w *world) lists(query, want string) {
	w.Helper()
	var titles []string
	for _, listed := range call[[]protocol.Chat](w, "GET /api/chats"+query, "") {
		titles = append(titles, listed.Title)
	}
	if got := strings.Join(titles, ","); got != want {
		w.Errorf("%s lists %q, want %q", query, got, want)
	}
}

func TestChatsArePinnedArchivedAndRenamed(t *testing.T) {
	w := newWorld(t)
	a, b, c := w.newChat(w.work), w.newChat(""), w.newChat(w.work)
	a.talk("a", ok)
	b.talk("b", ok)
	c.talk("c", modeltest.Say("Zürich"))
	before := a.snapshot().Chat.UpdatedAt
	if changed := call[protocol.Chat](w, "PATCH "+a.path, `{"title":" New\nname ","pinned":true}`); !changed.UpdatedAt.Equal(before) || !changed.Pinned {
		t.Errorf("changed = %+v", changed)
	}
	w.do("PATCH "+c.path, `{"archived":true}`)
	if info := call[protocol.Chat](w, "GET "+c.path+"/info", ""); !info.Archived || info.Title != "c" {
		t.Errorf("info = %+v", info)
	}
	w.lists("", "New name,b")
	w.lists("?archived=true", "c")
	w.lists("?q=Z%C3%9CR", "c")
	w.lists("?q=absent", "")
	if latest, err := w.engine.LatestChat(w.work); !errors.Is(err, engine.ErrNoChat) {
		t.Errorf("with the last one archived, latest = %+v, %v", latest, err)
	}
	c.talk("back", ok)
	w.lists("?limit=2&offset=1", "c,b")
	w.refuses("PATCH "+a.path, `{"title":" "}`, 400, "a title has")
	w.refuses("PATCH /api/chats/absent", `{}`, 404, "no such chat")
}

func TestDeletingAChatLeavesOnlyItsUndoHistory(t *testing.T) {
	w := newWorld(t)
	c := w.newChat(w.work)
	testenv.Write(t, w.home+"/attached/note.txt", "")
	w.model.Add(write("a.txt"), modeltest.Hang("so"))
	run := c.send(protocol.Message{Text: "make a file", Attachments: []string{w.home + "/attached"}}).Run
	w.awaitRequests(2)
	w.do("PUT /api/drafts/"+c.id, `{"text":"unsent"}`)
	testenv.Write(t, w.dir.Session(c.id)+"/tmp/cache/file", "")
	testenv.Must(t, os.Chmod(w.dir.Session(c.id)+"/tmp/cache", 0o500))
	w.contains(encoded(call[[]protocol.PastRun](w, "GET /api/undo/runs?chat="+c.id, "")), run, c.id, "make a file")
	next := socket[protocol.Event](w, "?chat="+c.id)

	w.do("DELETE "+c.path, "")
	var err error
	for err == nil {
		_, err = next()
	}
	w.contains(err.Error(), "no such chat")
	w.lists("?q=make", "")
	for _, route := range []string{"GET " + c.path, "DELETE " + c.path, "GET /api/drafts/" + c.id} {
		w.refuses(route, "", 404, "no such chat")
	}
	if grants := call[[]protocol.Grant](w, "GET /api/grants", ""); len(grants) > 0 || testenv.Exists(w.dir.Session(c.id)) {
		t.Errorf("its folder or grants are left: %+v", grants)
	}
	w.contains(encoded(call[[]protocol.PastRun](w, "GET /api/undo/runs", "")), run, "!"+c.id, "write_file")
	w.contains(encoded(call[protocol.Changes](w, "GET /api/chats/-/runs/"+run+"/changes", "")), "a.txt")
	w.contains(call[protocol.FileDiff](w, "GET /api/chats/-/runs/"+run+"/diff?path="+w.work+"/a.txt", "").Diff, "+x")
	w.refuses("POST /api/chats/-/undo", "", 409, "nothing")
	for _, turn := range []string{"undo", "redo"} {
		if w.do("POST /api/chats/-/"+turn, `{"run":"`+run+`"}`); testenv.Exists(w.work+"/a.txt") != (turn == "redo") {
			t.Errorf("%s did nothing", turn)
		}
	}
}

func TestExport(t *testing.T) {
	w := newWorld(t)
	c := w.newChat(w.work)
	c.talk("Plan: a/b *now*?", write("a.txt"), modeltest.Say("Here:\n```go\nopen"))
	c.talk("more", modeltest.Say("![x](http://a/b) <img> `<kept>`"))
	c.talk("thanks", modeltest.Fail(400, "no"))
	document := call[protocol.Export](w, "GET "+c.path+"/export", "")
	w.contains(document.Markdown, `# Plan: a/b \*now\*?`, "## You\n\nPlan", "- `write_file a.txt`", "open\n```\n\n**Changes:** added", "ended as failed", "&#8203;[x]", "&lt;img> `<kept>`", "!Today:")
	if document.Name != "Plan a b now.md" {
		t.Errorf("name = %q", document.Name)
	}
	path := filepath.Join(w.home, document.Name)
	testenv.Write(t, path, "old")
	if w.do("POST "+c.path+"/export", encoded(protocol.Location{Path: path})); testenv.Read(t, path) != document.Markdown {
		t.Error("the file differs")
	}
	for path, says := range map[string]string{"a.md": "full path", w.work: "is a folder", w.work + "/absent/a.md": "no such file"} {
		w.refuses("POST "+c.path+"/export", encoded(protocol.Location{Path: path}), 400, says)
	}
}

func TestAResentMessageTakesItsRunsPlace(t *testing.T) {
	w := newWorld(t)
	c := w.newChat(w.work)
	kept := c.talk("first", write("kept.txt"), ok)
	dropped := c.talk("zebra", write("left.txt"), ok)
	undone := c.talk("third", write("undone.txt"), ok)
	for _, log := range []transcript.Log{undone, kept} {
		w.do("POST "+c.path+"/undo", `{"run":"`+log.LastRun()[0].Run+`"}`)
	}
	c.talk("fourth", modeltest.Call("clarify", `{"question":"Which?"}`))
	w.refuses("POST "+c.path+"/messages", `{"text":"x","replaces":3}`, 400, "began a run")
	next := socket[protocol.Event](w, "?chat="+c.id)

	seq := dropped.LastRun()[1].Seq
	for range 2 { // the second attempt must still be told of what the first was
		w.model.Add(ok)
		c.send(protocol.Message{Text: "again", Replaces: seq})
		log := c.settled()
		if kinds(log) != kinds(kept)+" run_started user reply run_ended" || log.LastRun()[0].Parent != kept.LastSeq() {
			t.Fatalf("log = %s", encoded(log))
		}
		w.contains(w.model.LastRequest().Raw, "first", "!zebra", "!third")
		w.contains(w.model.LastRequest().Last(), "in place: added "+w.work+"/left.txt]", "undid", "kept.txt", "!undone.txt", "!Today:")
		w.refuses("POST "+c.path+"/messages", encoded(protocol.Message{Text: "x", Replaces: seq}), 400, "still in the chat")
		seq = log.LastRun()[1].Seq
	}
	until(w, next, func(event protocol.Event) bool {
		entry, _ := event.(protocol.Entry)
		return entry.Parent == kept.LastSeq()
	})
	w.lists("?q=zebra", "")
	w.contains(call[protocol.Export](w, "GET "+c.path+"/export", "").Markdown, "again", "!zebra")
	if runs := call[[]protocol.PastRun](w, "GET /api/undo/runs?limit=2", ""); len(runs) != 2 || runs[0].Title != "third" || runs[1].Title != "zebra" {
		t.Errorf("runs = %+v", runs)
	}

	w.model.Add(modeltest.Hang("so"))
	c.send(protocol.Message{Text: "anew", Replaces: 2})
	w.awaitRequests(10)
	w.contains(w.model.LastRequest().Last(), "Today:", "left.txt", "anew")
	w.refuses("POST "+c.path+"/messages", encoded(protocol.Message{Text: "x", Replaces: c.snapshot().Entries[1].Seq}), 409, "already working")
	w.stop()
	w.start()
	if got := kinds(c.settled()); !strings.HasPrefix(got, "run_started user") || strings.Count(got, "user") != 1 {
		t.Errorf("after a restart: %s", got)
	}
	w.lists("", "anew")
}

func TestAReplyKnowsItsWindowAndSpeed(t *testing.T) {
	w := newWorld(t)
	w.do("PATCH /api/settings", `{"agent.contextWindowSize":9000}`)
	c := w.newChat("")
	w.model.Add(func(stream *modeltest.Stream) {
		stream.Text("a")
		testenv.Eventually(t, "the text has arrived", func() bool { return c.snapshot().Live.Text != "" })
		time.Sleep(20 * time.Millisecond)
		stream.Finish("stop")
	})
	const fastest = 7 / 0.020
	if reply := transcript.Records[protocol.Reply](c.talk("go"))[0]; reply.Window != 9000 || reply.TokensPerSecond <= 0 || reply.TokensPerSecond > fastest {
		t.Errorf("reply = %+v", reply)
	}
}
