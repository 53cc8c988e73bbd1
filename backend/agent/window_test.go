package agent_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/internal/modeltest"
)

var overflow = modeltest.Fail(400, `{"error":{"message":"too big","type":"exceed_context_size_error","n_ctx":2000}}`)

func bulkyRig(t *testing.T, replies ...modeltest.Reply) *rig {
	r := newRig(t, replies...)
	r.addTool("bulk", false, func(context.Context) agent.Result { return agent.Result{Content: strings.Repeat("x", 2000)} })
	return r
}

func TestOldOutputIsClearedBeforeTheWindowFills(t *testing.T) {
	bulk := modeltest.Call("bulk", "{}")
	r := bulkyRig(t, bulk, bulk, bulk, bulk, modeltest.Say("ok"))
	r.config.ContextWindow = 2400
	var seen []string
	r.config.Hooks.Lifecycle = []agent.LifecycleHook{func(_ context.Context, event agent.Event) {
		if strings.HasPrefix(event.Type(), "co") {
			seen = append(seen, event.Type())
		}
	}}
	outputs := results(r.run(t).History)
	wantList(t, "events", seen, "context:warning", "context:critical", "compaction")
	if !strings.Contains(outputs[0], "removed") || len(outputs[3]) != 2000 {
		t.Errorf("oldest = %.40s, newest = %.40s", outputs[0], outputs[3])
	}
}

func TestOverflowCompactsOnceAndRetries(t *testing.T) {
	bulk := modeltest.Call("bulk", "{}")
	r := bulkyRig(t, bulk, bulk, overflow, modeltest.Say("ok"))
	r.run(t)
	if last := r.events[len(r.events)-2].(agent.ContextUpdate); last.MaxTokens != 2000 {
		t.Errorf("the window was not lowered to the server's: %+v", last)
	}
	if !strings.Contains(r.server.LastRequest().Raw, "Output removed") {
		t.Error("the retry was not shorter")
	}
}

func TestOverflowWithNothingToClearFails(t *testing.T) {
	r := newRig(t, overflow)
	if _, err := agent.New(r.config).Run(t.Context(), "hi", nil); !errors.Is(err, model.ErrContextOverflow) {
		t.Errorf("error = %v", err)
	}
}

func TestOneStepsResultsShareTheWindow(t *testing.T) {
	r := bulkyRig(t, modeltest.Call("bulk", "{}", "bulk", "{}", "bulk", "{}", "bulk", "{}", "bulk", "{}"), modeltest.Say("ok"))
	r.config.ContextWindow = 2000
	for _, output := range results(r.run(t).History) {
		if !strings.Contains(output, "cut to fit") || len(output) < 800 || len(output) > 1100 {
			t.Errorf("a result has %d bytes", len(output))
		}
	}
}

func TestAMessageThatNeverFittedDoesNotFailTheNext(t *testing.T) {
	r := newRig(t, overflow, modeltest.Say("ok"))
	r.config.ContextWindow = 2000
	failed, _ := agent.New(r.config).Run(t.Context(), strings.Repeat("x", 20000), nil)
	if r.run(t, failed.History...); len(r.server.LastRequest().Raw) > 2000 {
		t.Errorf("the next request has %d bytes", len(r.server.LastRequest().Raw))
	}
}

func TestAFoundToolsSchemaOutlivesCompaction(t *testing.T) {
	long := echo(strings.Repeat("word ", 400))
	r := newRig(t, modeltest.Call("find_tools", `{"query":"echoing"}`), long, long, long, modeltest.Call("use_tool", `{"name":"echo","arguments":{"text":"last"}}`), modeltest.Say("ok"))
	r.config.Tools, r.config.Findable, r.config.ContextWindow = nil, r.config.Tools, 3000
	got := results(r.run(t).History)
	if !strings.Contains(got[0], `echo:  Arguments: {"type":"object"`) || !strings.Contains(got[1], "Output removed") || got[4] != "last" {
		t.Errorf("results = %.200q", got)
	}
}
