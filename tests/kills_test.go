package tests

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	_ "github.com/glebarez/sqlite" // the driver

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// Several users' worth of work goes on at once, and the service is killed in the middle of it.
// Each user first checks that what the last service acknowledged is still so, which the next
// kill may cut short too. OSAGENT_KILLS sets how many there are, and OSAGENT_SEED their moments.
func TestKillsAtRandomMomentsLoseNothing(t *testing.T) {
	kills, _ := strconv.Atoi(cmp.Or(os.Getenv("OSAGENT_KILLS"), "6"))
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("OSAGENT_SEED"), "1"), 10, 64)
	random, sleep := rand.New(rand.NewPCG(seed, 0)), testenv.UniqueSleep()
	w := newWorld(t)
	w.configure(`"kept": "by hand"`)
	w.model.Always(modeltest.Steps(func(message string) []modeltest.Reply { return plan(message, sleep) }))
	users := []user{&maker{folder: w.path("made")}, newUndoer(w, "first"), newUndoer(w, "second"), &configurer{world: w}, newIndexer(w)}
	testenv.Must(t, os.Mkdir(w.path("made"), 0o755))
	cutShort := map[string]int{}

	for round := 0; round < kills; round++ {
		var doomed service
		var working sync.WaitGroup
		clients := make([]*client, len(users))
		if round%6 == 4 { // while it starts
			doomed.process = w.osagent("serve", "--gateway-port", "0").start()
			time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
			cutShort["start"]++
		} else {
			doomed = w.serve()
			for i, u := range users {
				clients[i] = &client{service: doomed, begun: make(chan struct{}, 1)}
				working.Go(func() {
					defer close(clients[i].begun)
					for u.check(clients[i]); ; {
						u.work(clients[i])
					}
				})
			}
			// Counting one user's acts, and not the time, makes a slow machine do as much as a fast one.
			for pace, acts := clients[random.IntN(len(clients))], 1+random.IntN(4); acts > 0; acts-- {
				<-pace.begun
			}
			time.Sleep(time.Duration(random.IntN(1<<(10+random.IntN(8)))) * time.Microsecond)
		}
		testenv.Must(t, doomed.Process.Kill())
		if doomed.wait() != -1 {
			t.Fatal("the service had ended by itself")
		}
		working.Wait()
		for _, c := range clients {
			if c != nil {
				cutShort[cmp.Or(c.act, "check")]++
			}
		}
		testenv.Eventually(t, "no child is left", func() bool { return len(w.running()) == 0 && len(testenv.Find(t, sleep)) == 0 })
		w.checkDatabases()
		if t.Failed() {
			t.Fatalf("after kill %d of seed %d", round+1, seed)
		}
	}

	last, ended := w.serve(), make(chan bool)
	for _, u := range users {
		go func() {
			whole := false
			defer func() { ended <- whole }()
			c := &client{service: last}
			u.check(c)
			u.work(c)
			u.check(c)
			whole = true
		}()
		if !<-ended {
			t.Errorf("the %T could not go on after the last kill", u)
		}
	}
	t.Logf("cut short: %v", cutShort)
}

// plan is what the model does for the last "make N" or "wreck N" in a message.
func plan(message, sleep string) []modeltest.Reply {
	asked := regexp.MustCompile(`(?s).*(make|wreck) (\d+)`).FindStringSubmatch(message)
	if asked == nil {
		return []modeltest.Reply{modeltest.Say("Noted.")}
	}
	n := asked[2]
	if asked[1] == "make" {
		return []modeltest.Reply{
			modeltest.Bash("echo " + n + " > shell-" + n + "; echo made shell-" + n),
			modeltest.Call("write_file", `{"path":"tool-`+n+`","content":"`+n+`\n"}`),
			modeltest.Bash("setsid " + sleep + " & echo " + n),
			modeltest.Say("That is all of it, word by word."),
		}
	}
	return []modeltest.Reply{
		modeltest.Bash("rm -r old; mv notes moved; echo " + n + " > a.txt"),
		modeltest.Call("edit_file", `{"path":"b.txt","old_str":"mine","new_str":"`+n+`"}`),
		modeltest.Say("That is all."),
	}
}

// running returns the processes that have this world's home.
func (w *world) running() (ids []string) {
	all, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range all {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte("HOME="+w.home)) {
			ids = append(ids, filepath.Base(filepath.Dir(path)))
		}
	}
	return ids
}

// checkDatabases reads copies, so that recovering the real ones is left to the service.
func (w *world) checkDatabases() {
	for _, name := range []string{".osagent.db", ".undo/history.db", ".knowledge/index.db"} {
		path, copied := filepath.Join(string(w.data), name), filepath.Join(w.home, "copy.db")
		for _, suffix := range []string{"", "-wal", "-journal"} {
			_ = os.Remove(copied + suffix)
			if data, err := os.ReadFile(path + suffix); err == nil {
				testenv.Must(w.t, os.WriteFile(copied+suffix, data, 0o600))
			}
		}
		db, err := sql.Open("sqlite", copied)
		testenv.Must(w.t, err)
		var verdict string
		var orphans int
		err = db.QueryRow("SELECT (SELECT group_concat(integrity_check) FROM pragma_integrity_check), (SELECT count(*) FROM pragma_foreign_key_check)").Scan(&verdict, &orphans)
		if aside, _ := filepath.Glob(path + "*damaged*"); err != nil || verdict != "ok" || orphans > 0 || len(aside) > 0 {
			w.t.Errorf("%s: %v, %s, %d orphans, set aside as %q", name, err, verdict, orphans, aside)
		}
		testenv.Must(w.t, db.Close())
	}
}

// user is someone who works through a service, and remembers what it has acknowledged.
type user interface {
	check(*client)
	work(*client)
}

// client ends its goroutine when the service is gone, or when something is wrong.
type client struct {
	service
	// act is what is under way. begun, if set, is told of each.
	act   string
	begun chan struct{}
}

func (c *client) begin(act string) {
	c.act = act
	select {
	case c.begun <- struct{}{}:
	default:
	}
}

func (c *client) failf(format string, values ...any) {
	c.t.Helper()
	c.t.Errorf("%.3000s", fmt.Sprintf(format, values...))
	runtime.Goexit()
}

// send returns the reply, and false for a refusal with the status that may be expected.
func send[Reply any](c *client, method, path, body string, expected int) (reply Reply, ok bool) {
	c.t.Helper()
	request, _ := http.NewRequest(method, c.URL+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := (&http.Client{Timeout: 90 * time.Second}).Do(request)
	var data []byte
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(response.Body)
	}
	switch {
	case os.IsTimeout(err):
		c.failf("%s %s hangs", method, path)
	case err != nil:
		runtime.Goexit()
	case response.StatusCode == expected:
		return reply, false
	case response.StatusCode != http.StatusOK || json.Unmarshal(data, &reply) != nil:
		c.failf("%s %s: %s: %s", method, path, response.Status, data)
	}
	return reply, true
}

func get[Reply any](c *client, method, path, body string) Reply {
	c.t.Helper()
	reply, _ := send[Reply](c, method, path, body, 0)
	return reply
}

// chatter is a chat, with as much of its log as has been seen.
type chatter struct {
	chat  string
	seen  []protocol.Entry
	turns int
}

func (h *chatter) look(c *client) (idle bool) {
	now := get[protocol.Snapshot](c, "GET", "/api/chats/"+h.chat, "")
	if len(now.Entries) < len(h.seen) || len(h.seen) > 0 && !reflect.DeepEqual(now.Entries[:len(h.seen)], h.seen) {
		c.failf("the log has lost or changed some of its %d entries: %+v", len(h.seen), now.Entries)
	}
	h.seen = now.Entries
	return now.Chat.State == protocol.Idle
}

func (h *chatter) check(c *client) {
	if h.chat != "" && !h.look(c) {
		c.failf("a run is still open after the restart: %+v", h.seen)
	}
}

// turn starts a new chat every five turns.
func (h *chatter) turn(c *client, folder, verb string) {
	c.begin("chat")
	if h.turns%5 == 0 {
		chat := get[protocol.Chat](c, "POST", "/api/chats", `{"workspace":`+modeltest.Quote(folder)+`}`)
		h.chat, h.seen = chat.ID, nil
	}
	h.turns++
	get[protocol.Started](c, "POST", "/api/chats/"+h.chat+"/messages", fmt.Sprintf(`{"text":"%s %d"}`, verb, h.turns))
	for !h.look(c) {
		time.Sleep(5 * time.Millisecond)
	}
	run := h.seen[slices.IndexFunc(h.seen, func(entry protocol.Entry) bool { return entry.Run == h.seen[len(h.seen)-1].Run }):]
	failed := slices.ContainsFunc(recordsOf[protocol.ToolResult](run), func(result protocol.ToolResult) bool { return result.Status != "ok" })
	if failed || recordsOf[protocol.RunEnded](run)[0].Status != protocol.Finished {
		c.failf("the run went wrong: %+v", run)
	}
}

// maker has files made, and never undoes one.
type maker struct {
	chatter
	folder string
	made   []string
}

func (m *maker) work(c *client) {
	m.turn(c, m.folder, "make")
	m.check(c)
}

func (m *maker) check(c *client) {
	m.chatter.check(c)
	for _, result := range recordsOf[protocol.ToolResult](m.seen) {
		if name := regexp.MustCompile(`(shell|tool)-\d+`).FindString(result.Content); name != "" && !slices.Contains(m.made, name) {
			m.made = append(m.made, name)
		}
	}
	for _, name := range m.made {
		if data, err := os.ReadFile(filepath.Join(m.folder, name)); !strings.HasSuffix(name+"\n", "-"+string(data)) {
			c.failf("a finished step wrote %s, which now has %q: %v", name, data, err)
		}
	}
}

// undoer has its own files deleted, moved and overwritten, and takes that back.
type undoer struct {
	chatter
	folder   string
	original testenv.Picture
}

func newUndoer(w *world, name string) *undoer {
	for i := range 30 {
		testenv.Write(w.t, w.path(fmt.Sprintf("%s/old/%d/%d.txt", name, i%3, i)), fmt.Sprint(name, i))
	}
	for _, file := range []string{"a.txt", "b.txt", "notes/c.txt"} {
		testenv.Write(w.t, w.path(name+"/"+file), "mine: "+file)
	}
	return &undoer{folder: w.path(name), original: testenv.Photograph(w.t, w.path(name))}
}

func (u *undoer) work(c *client) {
	u.turn(c, u.folder, "wreck")
	for _, act := range []string{"undo", "redo", "undo"} {
		c.begin(act)
		if restored := get[protocol.Restored](c, "POST", "/api/chats/"+u.chat+"/"+act, ""); len(restored.Left) > 0 || restored.Total == 0 {
			c.failf("%s: %+v", act, restored)
		}
	}
	u.compare(c)
}

// check forces, since a step that a kill cut short may be the user's own work.
func (u *undoer) check(c *client) {
	u.chatter.check(c)
	for more, tries := u.chat != "", 0; more; tries++ {
		var restored protocol.Restored
		if restored, more = send[protocol.Restored](c, "POST", "/api/chats/"+u.chat+"/undo", `{"force":true}`, http.StatusConflict); tries > 10 {
			c.failf("undo never ends: %+v", restored)
		}
	}
	u.compare(c)
}

func (u *undoer) compare(c *client) {
	if difference := u.original.Difference(testenv.Photograph(c.t, u.folder)); difference != "" {
		c.failf("undo did not bring back:\n%s", difference)
	}
}

// configurer counts up in a setting.
type configurer struct {
	*world
	sent, saved int
}

func (s *configurer) work(c *client) {
	c.begin("settings")
	s.sent++
	get[protocol.Settings](c, "PATCH", "/api/settings", fmt.Sprintf(`{"agent.maxToolCalls":%d}`, 100+s.sent))
	s.saved = s.sent
}

func (s *configurer) check(c *client) {
	if status := get[protocol.Status](c, "GET", "/api/status", ""); status.ConfigProblem != "" {
		c.failf("%s", status.ConfigProblem)
	}
	text, count := testenv.Read(c.t, s.data.Config()), 0
	if found := regexp.MustCompile(`"maxToolCalls": *(\d+)`).FindStringSubmatch(text); found != nil {
		count, _ = strconv.Atoi(found[1])
		count -= 100
	}
	if count < s.saved || count > s.sent || !strings.Contains(text, `"by hand"`) {
		c.failf("%d was saved and %d sent, and the file has %s", s.saved, s.sent, text)
	}
}

// indexer gives one of its documents a new word, and has them all read again.
type indexer struct {
	folder string
	edits  int
	added  bool
}

const documents = 20

func newIndexer(w *world) *indexer {
	x := &indexer{folder: w.path("documents")}
	for range documents {
		x.edit(w.t)
	}
	return x
}

func (x *indexer) edit(t testing.TB) {
	x.edits++
	testenv.Write(t, filepath.Join(x.folder, fmt.Sprint(x.edits%documents, ".txt")), strings.Repeat("Plain words fill a page. ", 100)+fmt.Sprint("walrus", x.edits))
}

func (x *indexer) work(c *client) {
	c.begin("indexing")
	x.edit(c.t)
	get[struct{}](c, "POST", "/api/knowledge/rebuild", "")
	x.await(c)
}

func (x *indexer) check(c *client) {
	if !x.added && len(get[protocol.Knowledge](c, "GET", "/api/knowledge", "").Folders) == 0 {
		get[protocol.Location](c, "POST", "/api/knowledge/folders", `{"path":`+modeltest.Quote(x.folder)+`}`)
	}
	x.added = true
	x.await(c)
}

// await waits until all is read, and the latest word is found once.
func (x *indexer) await(c *client) {
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		base := get[protocol.Knowledge](c, "GET", "/api/knowledge", "")
		if base.Problem != "" || len(base.Folders) != 1 || time.Now().After(deadline) {
			c.failf("the index is stuck: %+v", base)
		} else if folder := base.Folders[0]; folder.Files == documents && folder.Waiting+folder.Unreadable == 0 &&
			len(get[protocol.Found](c, "GET", fmt.Sprint("/api/knowledge/search?q=walrus", x.edits), "").Passages) == 1 {
			return
		}
	}
}
