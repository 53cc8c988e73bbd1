package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/backend/engine"
	"osagent/backend/internal/ledger"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// billed is a reply with a usage object of its own.
func billed(usage, delta string) modeltest.Reply {
	return func(s *modeltest.Stream) {
		s.Delta(delta)
		s.Write(`data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}],"usage":` + usage + "}\n\ndata: [DONE]\n\n")
	}
}

func counted(prompt, cached int) modeltest.Reply {
	return billed(fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":100,"prompt_tokens_details":{"cached_tokens":%d}}`, prompt, cached), `{"content":"ok"}`)
}

func (f *fixture) activity() protocol.RunActivity {
	f.t.Helper()
	activity, err := f.Activity().Run("last")
	testenv.Must(f.t, err)
	return activity
}

func (f *fixture) usage() protocol.UsageReport {
	report, err := f.Ledger().Usage(time.Now(), 2)
	testenv.Must(f.t, err)
	return report
}

func TestTheWaterfallHasEachCallQuestionAndToolInOrder(t *testing.T) {
	f := newFixture(t, "")
	online := modeltest.Call("bash", `{"command":"exit 3","needs":["network"]}`)
	f.play(once, online, modeltest.Call("read_file", `{}`), delegate(`{"task":"Look"}`), modeltest.Bash("echo inner"), done, done)
	activity := f.activity()
	var got []string
	for _, span := range activity.Spans {
		label := span.Label
		if span.Call != nil {
			label = string(span.Call.Purpose)
		}
		got = append(got, fmt.Sprintf("%s%.12s %s", map[bool]string{true: ">"}[span.Nested], label, span.Status))
	}
	want := "chat ok, This command approved, exit 3 failed, chat ok, read_file failed, chat ok, run_subagent ok, >subagent ok, >echo inner ok, >subagent ok, chat ok"
	if run := activity.Run; strings.Join(got, ", ") != want || run.State != "finished" || run.Title != "go" || run.ToolCalls != 3 || run.Spending.Calls != 6 {
		t.Errorf("spans = %q\nrun = %+v", got, run)
	}

	var bodies []string
	for _, span := range activity.Spans {
		if span.Call != nil {
			recorded, err := f.Activity().Request(span.Call.ID)
			testenv.Must(t, err)
			bodies = append(bodies, recorded.Body)
		}
	}
	if !slices.EqualFunc(bodies, f.model.Requests(), func(body string, request modeltest.Request) bool { return body == request.Raw }) {
		t.Errorf("the bodies are not those that the server got: %q", bodies)
	}

	for words, want := range map[string]int{"": 3, "EXIT network": 1, "is:failed": 1, "is:denied": 0, "inner echo": 1, "%": 0, "allowed": 0} {
		if found, err := f.Activity().Audit(engine.ActivityQuery{Words: words, Limit: 10}); err != nil || len(found) != want {
			t.Errorf("%q finds %+v, %v", words, found, err)
		}
	}
}

func TestACacheMissIsExplained(t *testing.T) {
	f := newFixture(t, "")
	explained := func(reply modeltest.Reply, want string) {
		t.Helper()
		f.play(nil, reply)
		if got := f.activity().Spans[0].Call.CacheMiss; !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("explained as %q, want %q", got, want)
		}
	}
	explained(counted(1000, 0), "first request")
	f.restart()
	explained(counted(1100, 1000), "")
	explained(counted(1200, 0), "reports no reuse")
	f.configure(`"tools": {"disabled": ["todo"]}`)
	explained(counted(1200, 40), "tools changed")
	testenv.Write(t, f.dir.Config(), `{"model": {"url": "`+f.model.URL+`", "name": "other"}, "tools": {"disabled": ["todo"]}}`)
	explained(counted(1300, 0), "model changed from scripted")

	second := slices.IndexFunc(f.log[2:], func(entry protocol.Entry) bool { return entry.Body.Value.Tag() == "user" })
	f.model.Add(counted(1100, 500))
	_, err := f.Send(f.chat, protocol.Message{Text: "instead", Replaces: f.log[second+2].Seq})
	testenv.Must(t, err)
	await[protocol.RunEnded](f)
	call := f.activity().Spans[0].Call
	if recorded, _ := f.Activity().Request(call.ID); !strings.Contains(call.CacheMiss, "Earlier messages changed") || recorded.Body != f.model.LastRequest().Raw {
		t.Errorf("call = %+v, body = %s", call, recorded.Body)
	}
}

func TestACostIsTheProvidersOrAPricesOrUnknown(t *testing.T) {
	f := newFixture(t, "")
	f.play(nil, counted(1000, 400))
	f.play(nil, billed("null", `{"content":"ok"}`))
	if total := f.usage().Total; total.Calls != 2 || total.Unpriced != 2 || total.Priced != 0 || total.Uncounted != 1 {
		t.Fatalf("total = %+v", total)
	}

	listing := `{"broken": 3, "mock": {"api": "` + f.model.URL + `/", "models": {"scripted": {"cost": {"input": 10, "output": 50, "cache_read": 1}}, "odd": {"cost": "free"}}}}`
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(listing)) }))
	defer site.Close()
	t.Setenv("OSAGENT_PRICES_URL", site.URL)
	testenv.Must(t, f.Ledger().UpdatePrices(t.Context()))
	if listing = "<html>"; f.Ledger().UpdatePrices(t.Context()) == nil {
		t.Error("a page was taken for prices")
	}
	f.play(nil, counted(1000, 400))
	testenv.Must(t, f.Ledger().SetPrice(protocol.ModelPrice{Model: "scripted", Price: protocol.Price{Input: 2, Output: 4}}))
	f.play(nil, counted(1000, 400))
	f.play(nil, billed(`{"prompt_tokens":5,"completion_tokens":5,"cost":0.5}`, `{"content":"ok"}`))

	testenv.Must(t, f.DeleteChat(f.chat))
	calls, err := f.Activity().Calls(engine.ActivityQuery{Limit: 10})
	testenv.Must(t, err)
	var got []string
	for _, call := range calls {
		if got = append(got, call.CostSource); call.Usage.CostUSD != nil {
			got[len(got)-1] += fmt.Sprintf(" %.4f", *call.Usage.CostUSD)
		}
	}
	if want := "provider 0.5000,user 0.0024,models.dev 0.0114,,models.dev 0.0114"; strings.Join(got, ",") != want {
		t.Errorf("costs = %q", got)
	}
	if _, err := f.Activity().Request(calls[0].ID); !errors.Is(err, ledger.ErrNotKept) || testenv.Exists(filepath.Join(f.dir.Traces(), f.chat+".jsonl")) {
		t.Errorf("a deleted chat's text is still there: %v", err)
	}
}

func TestAReplyThatBrokeOffIsNotFree(t *testing.T) {
	f := newFixture(t, "")
	f.play(nil, modeltest.Fail(400, "{}"))
	f.play(nil, modeltest.Events(`{"choices":[{"delta":{"content":"So far"}}]}`, `{"error":{"code":400,"message":"no"}}`))
	if total := f.usage().Total; total.Failed != 2 || total.Unpriced != 1 {
		t.Errorf("total = %+v", total)
	}
}

func costly(command string) modeltest.Reply {
	call := `{"tool_calls":[{"index":0,"id":"","function":{"name":"bash","arguments":` + modeltest.Quote(`{"command":"`+command+`"}`) + `}}]}`
	return billed(`{"prompt_tokens":5,"completion_tokens":5,"cost":0.3}`, call)
}

func TestARunAsksAtEachMultipleOfItsCostLimit(t *testing.T) {
	f := newFixture(t, `"agent": {"maxCostUsd": 0.5}`)
	questions := f.play([]protocol.Answer{{Approved: true}, {}}, costly("touch a"), delegate(`{"task":"Go"}`), costly("touch b"), costly("touch c"), done, costly("touch d"))
	if end := latest[protocol.RunEnded](f); questions[0].Reason != "This task has reached its cost limit of $0.50." || end.Status != protocol.Stopped || !strings.Contains(end.Error, "$1.00") {
		t.Errorf("questions = %+v, end = %+v", questions, end)
	}
	if notices := all[protocol.Notice](f); len(notices) != 1 || !strings.Contains(notices[0].Text, "cost is unknown") {
		t.Errorf("notices = %+v", notices)
	}
	f.want("d", "")
	f.replays(3, 3)
}

func TestSecretsAreRedactedWhereverTheActivityGoes(t *testing.T) {
	const own, formed = "correct-horse-battery", "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	f := newFixture(t, `"providers": {"p": {"name": "m", "url": "https://example.org/v1", "apiKey": "`+own+`"}}`)
	f.prompt = "use " + own + strings.Repeat(" and", 8) + " " + formed // which the title cuts
	f.write("env", "DB_PASSWORD=hunter2hunter2\n")
	f.play(nil, modeltest.Bash("cat env; echo "+strings.Repeat("x", 90)+" "+formed), modeltest.Say("It is "+formed))
	activity := f.activity()
	runs, _ := f.Activity().Runs(engine.ActivityQuery{Limit: 5})
	audit, _ := f.Activity().Audit(engine.ActivityQuery{Limit: 5})
	request, _ := f.Activity().Request(activity.Spans[2].Call.ID)
	exported, _ := f.Traces().Exported()
	for name, shown := range map[string]any{
		"run": activity, "runs": runs, "audit": audit, "request": request, "export": exported, "trace": testenv.Read(t, filepath.Join(f.dir.Traces(), f.chat+".jsonl")),
	} {
		data, _ := json.Marshal(shown)
		if text := string(data); !strings.Contains(text, "[secret]") || strings.Contains(text, own) || strings.Contains(text, formed[:10]) || strings.Contains(text, "hunter2") {
			t.Errorf("%s = %s", name, text)
		}
	}
	if !json.Valid([]byte(request.Body)) || !strings.Contains(f.model.LastRequest().Raw, formed) {
		t.Errorf("body = %s", request.Body)
	}
}

func TestTracesHaveALineForEachTurnAndExportTheCurrentBranch(t *testing.T) {
	f := newFixture(t, `"traces": {"excludeTools": ["file_*"]}`)
	home := filepath.Dir(f.work)
	f.prompt = "first"
	f.play(nil, modeltest.Call("bash", `{"command":"echo $HOME/a $HOME-b"}`, "use_tool", `{"name":"file_info","arguments":{"path":"."}}`, "read_file", `{"path":"none"}`), modeltest.Say("One."))
	f.play(nil, modeltest.Say("Replaced."))
	f.model.Add(modeltest.Say("Two."))
	_, err := f.Send(f.chat, protocol.Message{Text: "second", Replaces: f.log[len(f.log)-3].Seq})
	testenv.Must(t, err)
	await[protocol.RunEnded](f)
	path := filepath.Join(f.dir.Traces(), f.chat+".jsonl")
	testenv.Write(t, path, testenv.Read(t, path)+`{"cut`)
	f.play(nil, modeltest.Fail(400, "{}"))

	lines := strings.Split(testenv.Read(t, path), "\n")
	for _, want := range []string{
		`"session_id":"` + f.chat + `","turn":1,"user_message":"first","assistant_message":"One.","tool_calls":[{"name":"bash"`, `~/a ` + home + `-b`,
		`"status":"error"`, `"model_name":"scripted"`, `"system_prompt":"You`,
	} {
		if !strings.Contains(lines[0], want) || strings.Contains(lines[0], "file_info") || strings.Contains(lines[1], "system_prompt") {
			t.Fatalf("no %s in %s", want, lines[0])
		}
	}
	if stats, err := f.Traces().Stats(); err != nil || stats.Turns != 3 || stats.Finished != 2 || stats.Unreadable != 1 || stats.Tools["bash"] != 1 || stats.ToolFails != 1 {
		t.Errorf("stats = %+v, %v", stats, err)
	}
	exported, err := f.Traces().Exported()
	var example modeltest.Request
	testenv.Must(t, errors.Join(err, json.Unmarshal([]byte(exported.Text), &example)))
	var roles []string
	for _, message := range example.Messages {
		roles = append(roles, message.Role)
	}
	if m := example.Messages; strings.Join(roles, " ") != "system user assistant tool tool assistant user assistant" || m[2].ToolCalls[1].ID != m[4].ToolCallID || example.Last() != "Two." {
		t.Errorf("exported %s", exported.Text)
	}

	f.configure(`"traces": {"enabled": false}`)
	f.newChat(protocol.NewChat{})
	if f.play(nil, done); testenv.Exists(filepath.Join(f.dir.Traces(), f.chat+".jsonl")) {
		t.Error("a trace was written")
	}
}

func TestOldTracesAndRequestsGo(t *testing.T) {
	f := newFixture(t, "")
	f.play(nil, done)
	old, call, longAgo := filepath.Join(f.dir.Traces(), f.chat+".jsonl"), f.activity().Spans[0].Call.ID, time.Now().AddDate(0, 0, -91)
	f.restart()
	testenv.Must(t, errors.Join(os.Chtimes(old, longAgo, longAgo), os.Chtimes(f.dir.Runtime("pruned"), longAgo, longAgo)))
	testenv.Must(t, f.Ledger().DB.Exec("UPDATE model_calls SET time_ms = ?", longAgo.UnixMilli()).Error)
	first := f.chat
	f.newChat(protocol.NewChat{})
	f.play(nil, done)
	f.restart()
	_, gone := f.Activity().Request(call)
	_, kept := f.Activity().Request(call + 1)
	if stats, _ := f.Traces().Stats(); testenv.Exists(old) || stats.Chats != 1 || !errors.Is(gone, ledger.ErrNotKept) || kept != nil {
		t.Errorf("stats = %+v, requests: %v, %v", stats, gone, kept)
	}
	f.chat = first
	f.play(nil, done)
	f.replays(1, 0)
}
