package agent_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/internal/modeltest"
)

func TestEventsOfATurn(t *testing.T) {
	r := newRig(t, echo("hi"), func(s *modeltest.Stream) {
		s.Delta(`{"reasoning_content":"easy"}`)
		modeltest.Say("All done")(s)
	})
	var lifecycle []agent.Event
	var turn int
	r.config.Hooks.Lifecycle = []agent.LifecycleHook{
		func(context.Context, agent.Event) { panic("a broken observer") },
		func(_ context.Context, event agent.Event) { lifecycle = append(lifecycle, event) },
		agent.On(func(_ context.Context, end agent.TurnEnd) { turn = end.Turn }),
	}
	session := agent.New(r.config)
	outcome, err := session.Run(t.Context(), "go", nil)
	session.Close(t.Context())
	if err != nil || outcome.Answer != "All done" || turn != 1 {
		t.Fatalf("outcome = %+v, turn = %d, error = %v", outcome, turn, err)
	}
	wantList(t, "streamed", typesOf(r.events), "usage", "context:update", "tool_start", "tool_args", "tool_output_delta", "tool_end",
		"reasoning_delta", "text_delta", "text_delta", "usage", "context:update", "done")
	wantList(t, "lifecycle", typesOf(lifecycle), "session:start", "turn:start", "pre:model", "post:model", "pre:model", "post:model", "turn:end", "session:end")
}

func TestEachRequestOnlyAppendsToTheLast(t *testing.T) {
	r := newRig(t, echo("a"), modeltest.Say("one"), echo("b"), modeltest.Say("two"))
	r.run(t, r.run(t).History...)
	r.wantOnlyAppends(t)
}

func TestUnusableCallsNeverRun(t *testing.T) {
	for name, c := range map[string]struct {
		reply modeltest.Reply
		says  string
	}{
		"broken JSON":     {modeltest.Call("echo", `{`), "must be one JSON object"},
		"not an object":   {modeltest.Call("echo", `["a"]`), "must be one JSON object"},
		"no arguments":    {modeltest.Call("echo", ``), "missing text"},
		"null argument":   {modeltest.Call("echo", `{"text":null}`), "missing text"},
		"wrong type":      {modeltest.Call("echo", `{"text":"a","times":"x"}`), "times"},
		"second spelling": {modeltest.Call("echo", `{"text":"a","TEXT":"b"}`), "the arguments are: text, times"},
		"no name":         {modeltest.Call("", `{}`), "named no tool"},
		"unknown tool":    {modeltest.Call("shout", `{}`), "the tools are: echo"},
		"cut off, yet valid": {func(s *modeltest.Stream) {
			s.Delta(`{"tool_calls":[{"index":0,"id":"a","function":{"name":"echo","arguments":"{\"text\":\"a\"}"}}]}`)
			s.Finish("length")
		}, "cut off by the token limit"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.reply, modeltest.Say("sorry"))
			r.run(t)
			if told := r.server.LastRequest().Last(); len(r.echoed) > 0 || !strings.HasPrefix(told, `{"ok":false`) || !strings.Contains(told, c.says) {
				t.Errorf("ran %q; the model was told %s", r.echoed, told)
			}
		})
	}
}

func TestRepeatedAndMissingCallIDsAreReplaced(t *testing.T) {
	same := func(s *modeltest.Stream) {
		s.Delta(`{"tool_calls":[{"index":0,"id":"x","function":{"name":"echo","arguments":"{\"text\":\"a\",\"times\":null}"}},{"index":1,"function":{"name":"echo","arguments":"{\"text\":\"b\"}"}}]}`)
		s.Finish("tool_calls")
	}
	history := newRig(t, same, same, modeltest.Say("ok")).run(t).History
	wantList(t, "results", results(history), "a", "b", "a", "b")
	ids := map[string]bool{}
	for _, message := range history {
		for _, call := range message.ToolCalls {
			ids[call.ID] = true
		}
	}
	if len(ids) != 4 {
		t.Errorf("ids = %v", ids)
	}
}

func TestRepliesThatAreNoAnswer(t *testing.T) {
	cutCall := func(s *modeltest.Stream) {
		s.Delta(`{"tool_calls":[{"index":0,"function":{"name":"echo","arguments":"{\"te"}}]}`)
		s.Finish("length")
	}
	for name, c := range map[string]struct {
		replies []modeltest.Reply
		want    error
	}{
		"empty":           {[]modeltest.Reply{modeltest.Say(" "), modeltest.Say("")}, agent.ErrEmptyReply},
		"text cut":        {[]modeltest.Reply{func(s *modeltest.Stream) { s.Text("so"); s.Finish("length") }}, agent.ErrTruncated},
		"calls cut often": {[]modeltest.Reply{cutCall, cutCall, cutCall}, agent.ErrTruncated},
	} {
		r := newRig(t, append(c.replies, modeltest.Say("ok"))...)
		outcome, err := agent.New(r.config).Run(t.Context(), "go", nil)
		if !errors.Is(err, c.want) {
			t.Errorf("%s: error = %v", name, err)
		}
		r.run(t, outcome.History...)
	}
}

func TestCancelWhileStreamingKeepsWhatWasShown(t *testing.T) {
	r := newRig(t, modeltest.Hang("Once"), modeltest.Say("ok"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.config.OnEvent = func(agent.Event) { cancel() }
	outcome, err := agent.New(r.config).Run(ctx, "go", nil)
	if !errors.Is(err, context.Canceled) || len(outcome.History) != 2 || outcome.History[1].Content != "Once" {
		t.Fatalf("history = %+v, error = %v", outcome.History, err)
	}
	r.run(t, outcome.History...)
}

func TestCancelDuringAToolAnswersEveryCall(t *testing.T) {
	r := newRig(t, modeltest.Call("wait", "{}", "echo", `{"text":"late"}`), modeltest.Say("ok"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.addTool("wait", true, func(ctx context.Context) agent.Result {
		cancel()
		<-ctx.Done()
		return agent.Result{Status: agent.Failed, Content: "stopped"}
	})
	outcome, err := agent.New(r.config).Run(ctx, "go", nil)
	if !errors.Is(err, context.Canceled) || len(r.echoed) > 0 {
		t.Fatalf("ran %q, error = %v", r.echoed, err)
	}
	wantList(t, "results", results(outcome.History), "stopped", `{"ok":false,"error":"Not run: the user stopped the task"}`)
	r.run(t, outcome.History...)
}

func TestToolLimit(t *testing.T) {
	three := modeltest.Call("echo", `{"text":"a"}`, "echo", `{"text":"b"}`, "echo", `{"text":"c"}`)
	for _, goOn := range []bool{true, false} {
		r := newRig(t, three, modeltest.Say("summary"))
		r.config.MaxToolCalls = 2
		var asked []agent.ToolLimitReached
		r.config.OnToolLimit = func(_ context.Context, reached agent.ToolLimitReached) (bool, error) {
			asked = append(asked, reached)
			return goOn, nil
		}
		outcome := r.run(t)
		if want := []agent.ToolLimitReached{{Used: 2, Limit: 2}}; !slices.Equal(asked, want) || !slices.Contains(typesOf(r.events), "tool_limit_reached") {
			t.Errorf("asked = %v", asked)
		}
		ranAll, offered := len(r.echoed) == 3, len(r.server.LastRequest().Tools) > 0
		if ranAll != goOn || offered != goOn || outcome.Answer != "summary" {
			t.Errorf("go on = %v: ran %q, tools offered = %v", goOn, r.echoed, offered)
		}
	}
}

func TestCallsInTheLastTurnAreDropped(t *testing.T) {
	r := newRig(t, echo("a"), echo("b"), func(s *modeltest.Stream) { s.Text("enough"); echo("c")(s) })
	r.config.MaxToolCalls = 1
	if outcome := r.run(t); outcome.Answer != "enough" || outcome.History[len(outcome.History)-1].Content != "enough" {
		t.Errorf("outcome = %+v", outcome)
	}
	wantList(t, "ran", r.echoed, "a")
}

type failingRecorder struct{ agent.Recorder }

var errDiskFull = errors.New("disk full")

func (failingRecorder) Reply(model.Message, model.Usage, bool) error { return errDiskFull }

func TestNothingRunsOffTheRecord(t *testing.T) {
	r := newRig(t, echo("a"))
	r.config.Recorder = failingRecorder{}
	if _, err := agent.New(r.config).Run(t.Context(), "go", nil); !errors.Is(err, errDiskFull) || len(r.echoed) > 0 {
		t.Errorf("ran %q, error = %v", r.echoed, err)
	}
}
