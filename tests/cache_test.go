package tests

import (
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// startLlama runs the test model on a server of the test's own, and returns its address.
func (w *world) startLlama() string {
	address := testenv.FreeAddress(w.t)
	host, port, _ := net.SplitHostPort(address)
	w.command(testenv.Program(w.t, "llama-server"), "-m", testenv.Model(w.t), "--host", host, "--port", port, "-np", "1", "-c", "4096", "--offline").start()
	url := "http://" + address
	testenv.Eventually(w.t, "llama-server is ready", func() bool {
		response, err := http.Get(url + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return url
}

// BenchmarkPromptReuse reports the least share of one request that the next finds in the cache.
// The test model cannot do ten steps, so they are scripted, and the real server reads each request.
func BenchmarkPromptReuse(b *testing.B) {
	w := newWorld(b)
	url := w.startLlama()
	type timings struct {
		Cached int `json:"cache_n"`
		New    int `json:"prompt_n"`
	}
	read := make(chan timings, 11)
	for _, reply := range []modeltest.Reply{
		modeltest.Call("todo", `{"markdown":"- [ ] Sort"}`), modeltest.Bash("touch a.pdf b.txt"), modeltest.Call("find_tools", `{"query":"move_files"}`),
		modeltest.Call("use_tool", `{"name":"move_files","arguments":{"moves":[{"from":"a.pdf","to":"P/"}]}}`),
		modeltest.Call("write_file", `{"path":"b.txt","content":"1"}`), modeltest.Call("edit_file", `{"path":"b.txt","old_str":"1","new_str":"2"}`),
		modeltest.Call("read_file", `{"path":"b.txt"}`), modeltest.Bash("false"), modeltest.Call("find_files", `{"pattern":"*.pdf"}`),
		modeltest.Call("todo", `{"markdown":"- [x] Sort"}`), modeltest.Say("Sorted"),
	} {
		w.model.Add(func(s *modeltest.Stream) {
			body := `{"max_tokens":1,` + strings.Replace(s.Request.Raw[1:], `"stream":true`, `"stream":false`, 1)
			var counted struct{ Timings timings }
			if response, err := http.Post(url+"/v1/chat/completions", "application/json", strings.NewReader(body)); err == nil {
				_ = json.NewDecoder(response.Body).Decode(&counted) // a failure shows as no tokens
				response.Body.Close()
			}
			read <- counted.Timings
			reply(s)
		})
	}
	if w.osagent("ask", "sort").want(0, "Sorted\n", ""); b.Failed() {
		return
	}
	least := 100.0
	for step, before := 2, <-read; step <= cap(read); step++ {
		now := <-read
		least, before = min(least, 100*float64(now.Cached)/float64(before.Cached+before.New)), now
	}
	b.ReportMetric(least, "%-reused")
}

func (s service) awaitReply(chat string) protocol.Reply {
	var replies []protocol.Reply
	testenv.Eventually(s.t, "the model replies", func() bool { replies = recordsOf[protocol.Reply](s.log(chat)); return len(replies) > 0 })
	return replies[0]
}

func TestAWarmUpLeavesOnlyTheChatsOwnWordsToRead(t *testing.T) {
	w := newWorld(t)
	service := w.serve()
	if _, status := call[struct{}](service, "POST", "/api/warm", ""); status != http.StatusOK || len(w.model.Requests()) > 0 {
		t.Errorf("with a server: status %d, %d requests", status, len(w.model.Requests()))
	}
	w.useRealModel()
	if failure, status := call[protocol.Failure](service, "POST", "/api/warm", ""); status != http.StatusOK {
		t.Fatal(failure.Error)
	}
	if usage := service.awaitReply(service.startChat("Run the command: echo 1")).Usage; usage.CachedTokens*100 < usage.PromptTokens*90 || usage.PromptTokens == 0 {
		t.Errorf("usage = %+v", usage)
	}
}

// BenchmarkFirstToken times a new chat's first word. Cold, the model is loaded but has read another prompt.
func BenchmarkFirstToken(b *testing.B) {
	for _, state := range []string{"cold", "warm"} {
		b.Run(state, func(b *testing.B) {
			var waits []time.Duration
			for range b.N {
				w := newWorld(b)
				model := w.useRealModel()
				testenv.Write(b, w.data.Config(), `{"tools": {"policy": "off"}}`)
				service := w.serve()
				call[struct{}](service, "POST", "/api/warm", "")
				if testenv.Write(b, w.data.Config(), `{}`); state == "warm" {
					call[struct{}](service, "POST", "/api/warm", "")
				}
				start := time.Now()
				next, hangUp := service.watch(service.startChat("What is the capital of France?"))
				for event := next(); !showsWords(event); {
					event = next()
				}
				waits = append(waits, time.Since(start))
				hangUp()
				testenv.Must(b, service.Process.Signal(syscall.SIGTERM))
				testenv.WaitGone(b, testenv.Find(b, "-m "+model)...)
			}
			slices.Sort(waits)
			b.ReportMetric(float64(waits[len(waits)/2].Nanoseconds()), "ns/op")
		})
	}
}

func showsWords(event protocol.Event) bool {
	snapshot, _ := event.(protocol.Snapshot)
	entry, _ := event.(protocol.Entry)
	_, isText := event.(protocol.TextDelta)
	_, isReply := entry.Body.Value.(protocol.Reply)
	return isText || isReply || snapshot.Live.Text != ""
}
