package tests

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"osagent/backend/engine"
	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func medianMs(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

// addChats saves chats of one turn each, half of them in the archive.
func (w *world) addChats(count int) {
	w.t.Setenv("HOME", w.home)
	e, err := engine.Open(w.data, engine.Options{})
	testenv.Must(w.t, err)
	testenv.Must(w.t, e.Ledger().DB.Exec(`
		WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO chats (id, title, workspace, confine_reads, origin, state, last_seq, created_ms, updated_ms, archived)
		SELECT 'chat' || i, 'Chat ' || i, ?, 0, 'terminal', 'idle', 4, i, i, i * 2 > ? FROM n`, count, w.work, count).Error)
	testenv.Must(w.t, e.Ledger().DB.Exec(`
		WITH turn (seq, kind, data) AS (VALUES (1, 'run_started', '{}'), (2, 'user', '{"text":"Hello"}'), (3, 'reply', '{"text":"Hello"}'), (4, 'run_ended', '{"status":"finished"}'))
		INSERT INTO entries SELECT NULL, id, seq, seq - 1, id, updated_ms, kind, data FROM chats, turn ORDER BY updated_ms, seq`).Error)
	for i := range count {
		for _, path := range []string{filepath.Join(w.data.Session(fmt.Sprint("chat", i+1)), ".lock"), filepath.Join(w.data.Traces(), fmt.Sprint("chat", i+1, ".jsonl"))} {
			testenv.Write(w.t, path, "")
		}
	}
	testenv.Must(w.t, e.Close())
}

// BenchmarkLaunch times `ask` up to its first request, and the gateway's list of five chats. The two data folders take turns.
func BenchmarkLaunch(b *testing.B) {
	sizes := []int{10, 10_000}
	worlds, launches, lists := map[int]*world{}, map[int][]time.Duration{}, map[int][]time.Duration{}
	for _, chats := range sizes {
		worlds[chats] = newWorld(b)
		worlds[chats].addChats(chats)
	}
	for b.Loop() {
		for chats, w := range worlds {
			arrived := make(chan time.Time, 1)
			w.model.Add(func(s *modeltest.Stream) { arrived <- time.Now(); modeltest.Say("ok")(s) })
			start := time.Now()
			w.osagent("ask", "hi").want(0, "ok\n", "")
			launches[chats] = append(launches[chats], (<-arrived).Sub(start))
		}
	}
	services := map[int]service{10: worlds[10].serve(), 10_000: worlds[10_000].serve()}
	for range 200 {
		for chats, s := range services {
			start := time.Now()
			if listed, _ := call[[]protocol.Chat](s, "GET", "/api/chats?limit=5", ""); len(listed) != 5 {
				b.Fatal(listed)
			}
			lists[chats] = append(lists[chats], time.Since(start))
		}
	}
	for _, chats := range sizes {
		b.ReportMetric(medianMs(launches[chats]), fmt.Sprint("launch-ms-with-", chats))
		b.ReportMetric(medianMs(lists[chats]), fmt.Sprint("list-ms-with-", chats))
	}
}

// stepper is a model that has a command run so many times. It reads none of a request, which would be most of what is measured.
type stepper struct {
	command string
	count   int
	replied time.Time
	// times has each step's, from the reply with its call to the next request.
	times []time.Duration
}

func (s *stepper) call(step int) model.ToolCall {
	return model.ToolCall{ID: fmt.Sprint("call_", step), Name: "bash", Arguments: `{"command":` + modeltest.Quote(fmt.Sprintf(s.command, step)) + `}`}
}

func (s *stepper) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	if _, _ = io.Copy(io.Discard, r.Body); r.Method != http.MethodPost {
		_, _ = io.WriteString(out, `{"data":[]}`)
		return
	} else if !s.replied.IsZero() {
		s.times = append(s.times, time.Since(s.replied))
	}
	delta := `{"content":"ok"}`
	if call := s.call(len(s.times)); len(s.times) < s.count {
		delta = fmt.Sprintf(`{"tool_calls":[{"index":0,"id":%q,"function":{"name":"bash","arguments":%s}}]}`, call.ID, modeltest.Quote(call.Arguments))
	}
	out.Header().Set("Content-Type", "text/event-stream")
	s.replied = time.Now()
	_, _ = io.WriteString(out, `data: {"choices":[{"index":0,"delta":`+delta+`,"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
}

func (w *world) steps(command string, count int) []time.Duration {
	script := &stepper{command: command, count: count}
	server := httptest.NewServer(script)
	w.configure(`"agent": {"maxToolCalls": 2000, "contextWindowSize": 1000000}`)
	w.osagent("--model-url", server.URL+"/v1", "ask", "go").want(0, "ok\n", "")
	server.Close()
	return script.times
}

// sending times a bare client that does nothing but send the history of so many steps.
func sending(b *testing.B, steps int) []time.Duration {
	script := &stepper{command: "echo %d"}
	server := httptest.NewServer(script)
	var request model.Request
	for step := range steps {
		request.Messages = append(request.Messages, model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{script.call(step)}},
			model.Message{Role: model.Tool, ToolCallID: script.call(step).ID, Content: fmt.Sprint("[OK]\n", step)})
	}
	client := model.NewChat(model.Config{URL: server.URL})
	for range 21 {
		_, err := client.Stream(b.Context(), request, func(model.Delta) {})
		testenv.Must(b, err)
	}
	server.Close()
	return script.times
}

func BenchmarkStep(b *testing.B) {
	b.Run("echo", func(b *testing.B) {
		measured := map[string][]time.Duration{}
		for b.Loop() {
			times := newWorld(b).steps("echo %d", 1010)
			for name, more := range map[string][]time.Duration{"at-10": times[1:20], "at-1000": times[990:], "sending-10": sending(b, 10), "sending-1000": sending(b, 1000)} {
				measured[name] = append(measured[name], more...)
			}
		}
		for name, times := range measured {
			b.ReportMetric(medianMs(times), "ms-"+name)
		}
	})
	b.Run("write among 10000 files", func(b *testing.B) {
		w := newWorld(b)
		for i := range 10_000 {
			testenv.Write(b, filepath.Join(w.work, fmt.Sprint(i/20), fmt.Sprint(i)), fmt.Sprint(i))
		}
		time.Sleep(3 * time.Second) // a file that has only just changed is read again
		var all []time.Duration
		for b.Loop() {
			all = append(all, w.steps("echo %d >> out", 21)[1:]...)
		}
		b.ReportMetric(medianMs(all), "ms")
	})
}

// BenchmarkTokensPerSecond sets a reply of the managed model's, from the message to the end of its run as a
// window sees it, against the same request made straight to the same llama-server. Both find the prompt in its cache.
func BenchmarkTokensPerSecond(b *testing.B) {
	w := newWorld(b)
	file := w.useRealModel()
	w.env = append(w.env, "LLAMA_ARG_N_PREDICT=200")
	testenv.Write(b, w.data.Config(), `{"tools": {"policy": "off"}, "memory": {"learn": "off"}}`)
	s := w.serve()
	chat, _ := call[protocol.Chat](s, "POST", "/api/chats", "")
	replaces := 0
	through := func() (tokensPerSecond float64) {
		next, hangUp := s.watch(chat.ID)
		defer hangUp()
		next()
		start, tokens := time.Now(), 0
		call[protocol.Started](s, "POST", "/api/chats/"+chat.ID+"/messages", fmt.Sprintf(`{"text":"Write a long story about a lighthouse.","replaces":%d}`, replaces))
		for {
			entry, _ := next().(protocol.Entry)
			switch record := entry.Body.Value.(type) {
			case protocol.UserMessage:
				replaces = entry.Seq
			case protocol.Reply:
				tokens += record.Usage.CompletionTokens
			case protocol.RunEnded:
				return float64(tokens) / time.Since(start).Seconds()
			}
		}
	}
	through()
	recorded, _ := call[protocol.RecordedCall](s, "GET", "/api/activity/calls/1", "")
	server := testenv.Find(b, "-m "+file)
	llama := server[slices.IndexFunc(server, func(p testenv.Process) bool { return strings.Contains(strings.Fields(p.Command)[0], "llama-server") })]
	port := regexp.MustCompile(`--port (\d+)`).FindStringSubmatch(llama.Command)[1]
	key := regexp.MustCompile("LLAMA_API_KEY=([^\x00]+)").FindStringSubmatch(testenv.Read(b, fmt.Sprintf("/proc/%d/environ", llama.PID)))[1]
	direct := func() float64 {
		request, _ := http.NewRequest(http.MethodPost, "http://127.0.0.1:"+port+"/v1/chat/completions", strings.NewReader(recorded.Body))
		request.Header.Set("Authorization", "Bearer "+key)
		start := time.Now()
		response, err := http.DefaultClient.Do(request)
		testenv.Must(b, err)
		defer response.Body.Close()
		stream, _ := io.ReadAll(response.Body)
		took := time.Since(start)
		tokens, _ := strconv.ParseFloat(regexp.MustCompile(`"completion_tokens":(\d+)`).FindStringSubmatch(string(stream))[1], 64)
		return tokens / took.Seconds()
	}
	var ours, shares []float64
	for b.Loop() {
		ours = append(ours, through())
		shares = append(shares, 100*ours[len(ours)-1]/direct())
	}
	b.ReportMetric(slices.Sorted(slices.Values(ours))[len(ours)/2], "tokens/s")
	b.ReportMetric(slices.Sorted(slices.Values(shares))[len(shares)/2], "%-of-direct")
}
