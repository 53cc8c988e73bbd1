package tests

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/backend/engine"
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

// steps has `ask` run a command so many times, and returns each step's time and the size of the request that ends it.
// The model reads none of a request, which would be most of what is measured.
func (w *world) steps(prompt, command string, count int) (times []time.Duration, sizes []int) {
	var replied time.Time
	listener := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		if r.Method != http.MethodPost {
			_, _ = io.WriteString(out, `{"data":[]}`)
			return
		} else if !replied.IsZero() {
			times, sizes = append(times, time.Since(replied)), append(sizes, int(size))
		}
		delta := `{"content":"ok"}`
		if step := len(times); step < count {
			arguments := modeltest.Quote(`{"command":` + modeltest.Quote(fmt.Sprintf(command, step)) + `}`)
			delta = fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"call_%d","function":{"name":"bash","arguments":%s}}]}`, step, arguments)
		}
		out.Header().Set("Content-Type", "text/event-stream")
		replied = time.Now()
		_, _ = io.WriteString(out, `data: {"choices":[{"index":0,"delta":`+delta+`,"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	w.configure(`"agent": {"maxToolCalls": 2000, "contextWindowSize": 1000000}`)
	w.osagent(append([]string{"--model-url", listener.URL + "/v1", "ask"}, strings.Fields(prompt)...)...).want(0, "ok\n", "")
	listener.Close()
	return times, sizes
}

// BenchmarkStep times from the model's reply with a call to the next request.
func BenchmarkStep(b *testing.B) {
	b.Run("echo", func(b *testing.B) {
		var early, late, padded []time.Duration
		var sent int
		for b.Loop() {
			times, sizes := newWorld(b).steps("go", "echo %d", 1010)
			early, late, sent = append(early, times[5:25]...), append(late, times[990:]...), sizes[1000]
			times, _ = newWorld(b).steps(strings.Repeat("word ", (sent-sizes[10])/5), "echo %d", 25)
			padded = append(padded, times[5:]...)
		}
		b.ReportMetric(medianMs(early), "ms-at-10")
		b.ReportMetric(medianMs(late), "ms-at-1000")
		b.ReportMetric(float64(sent)/1024, "KB-at-1000")
		b.ReportMetric(medianMs(padded), "ms-at-10-with-a-long-message")
	})
	b.Run("write among 10000 files", func(b *testing.B) {
		w := newWorld(b)
		for i := range 10_000 {
			testenv.Write(b, filepath.Join(w.work, fmt.Sprint(i/20), fmt.Sprint(i)), fmt.Sprint(i))
		}
		time.Sleep(3 * time.Second) // a file that has only just changed is read again
		var all []time.Duration
		for b.Loop() {
			times, _ := w.steps("go", "echo %d >> out", 21)
			all = append(all, times[1:]...)
		}
		b.ReportMetric(medianMs(all), "ms")
	})
}

// BenchmarkTokensPerSecond sets the managed model's speed through `ask` against the same request made straight to its server.
func BenchmarkTokensPerSecond(b *testing.B) {
	w := newWorld(b)
	url := w.startLlama()
	testenv.Write(b, w.data.Config(), `{"model": {"url": "`+url+`/v1"}, "tools": {"policy": "off"}}`)
	var ours, direct []float64
	for b.Loop() {
		w.osagent("ask", "Write a long story about a lighthouse.").output()
		var calls []protocol.ModelCall
		testenv.Must(b, json.Unmarshal([]byte(w.osagent("activity", "calls", "--limit", "1", "--json").output()), &calls))
		ours = append(ours, float64(calls[0].Usage.CompletionTokens)/float64(calls[0].DurationMs)*1000)

		body := w.osagent("activity", "request", fmt.Sprint(calls[0].ID), "--raw").output()
		start := time.Now()
		response, err := http.Post(url+"/v1/chat/completions", "application/json", strings.NewReader(body))
		testenv.Must(b, err)
		stream, _ := io.ReadAll(response.Body)
		took := time.Since(start)
		var tokens int
		_, err = fmt.Sscanf(string(stream[bytes.LastIndex(stream, []byte(`"completion_tokens":`)):]), `"completion_tokens":%d`, &tokens)
		testenv.Must(b, errors.Join(err, response.Body.Close()))
		direct = append(direct, float64(tokens)/took.Seconds())
	}
	slices.Sort(ours)
	slices.Sort(direct)
	b.ReportMetric(ours[len(ours)/2], "tokens/s")
	b.ReportMetric(direct[len(direct)/2], "direct-tokens/s")
}
