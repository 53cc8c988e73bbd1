package gateway_test

import (
	"bytes"
	"image"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (w *world) upload(name, content string) string {
	return call[protocol.Location](w, "POST /api/uploads?name="+url.QueryEscape(name), content).Path
}

func TestDraftsAndTheirUploadsOutlastARestart(t *testing.T) {
	w := newWorld(t)
	draft := protocol.Message{Text: "half a thought", Attachments: []string{w.upload("kept.txt", "x")}}
	w.do("PUT /api/drafts/overlay", encoded(draft))
	stale, old := w.upload("stale.txt", "x"), time.Now().AddDate(0, 0, -2)
	for _, path := range []string{stale, draft.Attachments[0]} {
		testenv.Must(t, os.Chtimes(filepath.Dir(path), old, old))
	}
	w.stop()
	w.start()
	if w.upload("new.txt", ""); testenv.Exists(stale) || !testenv.Exists(draft.Attachments[0]) {
		t.Error("the wrong uploads were swept")
	}
	if got := call[protocol.Message](w, "GET /api/drafts/overlay", ""); !reflect.DeepEqual(got, draft) {
		t.Errorf("draft = %+v", got)
	}
	w.do("PUT /api/drafts/overlay", `{"text":""}`)
	if got := call[protocol.Message](w, "GET /api/drafts/overlay", ""); !reflect.DeepEqual(got, protocol.Message{}) {
		t.Errorf("draft = %+v", got)
	}
	w.refuses("PUT /api/drafts/other", `{"text":"x"}`, 404, "no such chat")
}

func TestAnUploadMovesIntoTheChatThatItIsSentTo(t *testing.T) {
	w := newWorld(t)
	c := w.newChat(w.work)
	staged := []string{w.upload(`..\../note.txt`, "first"), w.upload("note.txt", "second")}
	w.refuses("POST "+c.path+"/messages", encoded(protocol.Message{Attachments: append(staged[:2:2], "/absent")}), 400, "cannot attach")
	folder := w.dir.Session(c.id) + "/attachments/"
	w.model.Add(modeltest.Call("read_file", `{"path":"`+folder+`note-2.txt"}`), ok)
	c.send(protocol.Message{Attachments: staged})
	if got := c.settled().Attachments(); !reflect.DeepEqual(got, []string{folder + "note-2.txt", folder + "note.txt"}) || testenv.Exists(filepath.Dir(staged[0])) {
		t.Errorf("attached %q", got)
	}
	w.contains(w.model.LastRequest().Last(), "second")
	w.refuses("POST "+c.path+"/messages", encoded(protocol.Message{Attachments: staged}), 400, "attach it again")
}

func TestFilesAreCompleted(t *testing.T) {
	w := newWorld(t)
	project, scratch := w.newChat(w.work), w.newChat("")
	own := ".osagent/sessions/" + scratch.id + "/workspace/"
	for i, name := range []string{
		"work/docs/Report.md", "work/my report.txt", "work/re-import.go", "work/node_modules/report.js", "work/.env", "work/Cafe\u0301.txt",
		".ssh/report", "Downloads/report.pdf", own + "report.csv", "Downloads/latest.zip",
	} {
		testenv.Write(t, filepath.Join(w.home, name), "")
		testenv.Must(t, os.Chtimes(filepath.Join(w.home, name), time.Time{}, time.Unix(int64(i), 0)))
	}
	testenv.Must(t, os.Symlink(w.home+"/.ssh", w.work+"/report-keys"))
	for _, c := range []struct{ chat, query, want string }{
		{project.id, "report", "work/docs/Report.md,work/my report.txt,work/re-import.go"},
		{project.id, "CAFÉ", "work/Cafe\u0301.txt"},
		{project.id, "docs/r", "work/docs/Report.md"},
		{project.id, ".e", "work/.env"},
		{project.id, "~/do", "Downloads/"},
		{project.id, w.work + "/docs/", "work/docs/Report.md"},
		{project.id, "~/.", ""},
		{project.id, "~/.ssh/", ""},
		{project.id, "~/work/report-keys/", ""},
		{project.id, "~/.osagent/", ""},
		{scratch.id, "report", own + "report.csv,Downloads/report.pdf"},
		{"", "", "Downloads/latest.zip,Downloads/report.pdf"},
	} {
		// A search that has taken too long leaves out the subfolders, so only too few files are worth another try.
		var names []string
		testenv.Eventually(t, c.query+" finds all of "+c.want, func() bool {
			names = nil
			for _, found := range call[[]protocol.Location](w, "GET /api/files?chat="+c.chat+"&q="+url.QueryEscape(c.query), "") {
				names = append(names, strings.TrimPrefix(found.Path, w.home+"/")+map[bool]string{true: "/"}[found.Folder])
			}
			return len(names) > strings.Count(c.want, ",") || c.want == ""
		})
		if got := strings.Join(names, ","); got != c.want {
			t.Errorf("%q finds %q, want %q", c.query, got, c.want)
		}
	}
}

func TestASharedFileStaysAsItWas(t *testing.T) {
	w := newWorld(t)
	c := w.newChat(w.work)
	const page = "<script>1</script>"
	for name, content := range map[string]string{"work/été.html": page, "work/run.txt": "#!/bin/sh", ".ssh/key": "secret"} {
		testenv.Write(t, filepath.Join(w.home, name), content)
	}
	share := func(path string) modeltest.Reply {
		return modeltest.Call("share_artifact", `{"path":"`+path+`","title":"A page"}`)
	}
	results := transcript.Records[protocol.ToolResult](c.talk("go", share("été.html"), share("run.txt"), share("~/.ssh/key"), share("."), ok))
	w.contains(w.model.Requests()[0].Last(), "share_artifact")
	if results[0].Artifact == nil || results[0].Artifact.Title != "A page" || results[2].Artifact != nil || results[3].Artifact != nil {
		t.Fatalf("results = %s", encoded(results))
	}
	shared, source := c.path+"/artifacts/"+results[0].Artifact.ID, w.work+"/été.html"
	w.refuses("POST "+shared+"/open", "", 400, "no graphical session")

	// The system's opener is outside us, and here writes down what it is given.
	testenv.Must(t, os.WriteFile(w.home+"/xdg-open", []byte("#!/bin/sh\nprintf %s \"$1\" >~/opened"), 0o755))
	t.Setenv("PATH", w.home)
	t.Setenv("DISPLAY", "none")
	shows := func(action, want string) {
		t.Helper()
		w.do("POST "+shared+"/"+action, "")
		testenv.Eventually(t, action+" shows "+want, func() bool {
			opened, _ := os.ReadFile(w.home + "/opened")
			return string(opened) == want
		})
	}
	shows("open", source)
	shows("reveal", w.work)
	testenv.Write(t, source, strings.ToUpper(page))
	shows("open", filepath.Join(w.dir.Session(c.id), "artifacts", results[0].Artifact.ID, "été.html"))
	w.refuses("POST "+c.path+"/artifacts/"+results[1].Artifact.ID+"/open", "", 400, "might run it")

	response, content := w.request("GET "+shared, "")
	if content != page || response.Header.Get("Content-Type") != "application/octet-stream" || !strings.HasPrefix(response.Header.Get("Content-Disposition"), "attachment") {
		t.Errorf("%q, %v", content, response.Header)
	}
	if preview := call[protocol.Preview](w, "GET "+shared+"/preview", ""); preview.Kind != "html" || preview.Text != page {
		t.Errorf("preview = %+v", preview)
	}
	if w.do("POST "+shared+"/save", encoded(protocol.Location{Path: w.home + "/saved"})); testenv.Read(t, w.home+"/saved") != page {
		t.Error("the saved file differs")
	}
	w.refuses("GET "+w.newChat("").path+"/artifacts/"+results[0].Artifact.ID, "", 404, "no longer has")
	c.talk("more", ok)
	w.contains(w.model.LastRequest().Last(), "!share_artifact")
}

func TestALinkThatTheModelMakesGivesItNothing(t *testing.T) {
	release := make(chan struct{})
	w := newWorld(t)
	var private bytes.Buffer
	testenv.Must(t, png.Encode(&private, image.NewGray(image.Rect(0, 0, 8, 8))))
	for name, content := range map[string]string{"work/a.txt": "a", "work/b.png": "b", "Pictures/private.png": private.String()} {
		testenv.Write(t, filepath.Join(w.home, name), content)
	}
	c := w.newChat(w.work)
	w.model.Add(held(release, modeltest.Bash("ln -sfn ~/Pictures a.txt; ln -sf ~/Pictures/private.png b.png")), ok)
	first := protocol.Message{Text: "go", Attachments: []string{w.work + "/a.txt"}}
	c.send(first)
	w.awaitRequests(1)
	c.send(protocol.Message{Attachments: []string{w.work + "/b.png"}})
	release <- struct{}{}
	if queued := transcript.Records[protocol.UserMessage](c.settled())[1]; len(queued.Images) > 0 {
		t.Error("a queued attachment was read through a link")
	}
	first.Replaces = 2
	w.refuses("POST "+c.path+"/messages", encoded(first), 400, "by a link")
	w.do("POST "+c.path+"/export", encoded(protocol.Location{Path: w.work + "/b.png"}))
	if testenv.Read(t, w.home+"/Pictures/private.png") != private.String() {
		t.Error("a save went through a link")
	}
}
