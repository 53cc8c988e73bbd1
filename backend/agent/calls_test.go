package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/backend/agent"
	"osagent/internal/modeltest"
)

func TestSchemaComesFromTheStruct(t *testing.T) {
	const want = `{"type":"object","properties":{"text":{"type":"string","description":"what to say"},"times":{"type":"integer"}},"required":["text"]}`
	if got := string(newRig(t).config.Tools[0].Spec().Parameters); got != want {
		t.Errorf("schema = %s", got)
	}
}

func TestCallsRunInParallelAndResultsKeepTheirOrder(t *testing.T) {
	r := newRig(t, modeltest.Call("slow", "{}", "fast", "{}"), modeltest.Say("ok"))
	fastEnded := make(chan struct{})
	r.config.OnEvent = func(event agent.Event) {
		if end, ok := event.(agent.ToolEnd); ok && end.Name == "fast" {
			close(fastEnded)
		}
	}
	r.addTool("slow", false, func(context.Context) agent.Result { <-fastEnded; return agent.Result{Content: "slow"} })
	r.addTool("fast", false, func(context.Context) agent.Result { return agent.Result{Content: "fast"} })
	wantList(t, "results", results(r.run(t).History), "slow", "fast")
}

func TestAnExclusiveCallRunsAloneInItsPlace(t *testing.T) {
	r := newRig(t, modeltest.Call("echo", `{"text":"a"}`, "alone", "{}", "echo", `{"text":"b"}`), modeltest.Say("ok"))
	r.addTool("alone", true, func(context.Context) agent.Result { return agent.OK(r.echoed) })
	wantList(t, "results", results(r.run(t).History), "a", `{"ok":true,"data":["a"]}`, "b")
}

func TestAToolThatPanicsFails(t *testing.T) {
	r := newRig(t, modeltest.Call("broken", "{}"), modeltest.Say("ok"))
	r.addTool("broken", false, func(context.Context) agent.Result { panic("<oops>") })
	wantList(t, "results", results(r.run(t).History), `{"ok":false,"error":"crashed: <oops>"}`)
}

func TestHooksChangeArgumentsAndResultAroundTheGate(t *testing.T) {
	r := newRig(t, echo("asked"), modeltest.Say("ok"))
	var judged []string
	r.config.Hooks.PreTool = []agent.PreToolHook{func(context.Context, agent.Call) (agent.Verdict, error) {
		return agent.Verdict{Arguments: json.RawMessage(`{"text":"changed"}`)}, nil
	}}
	r.config.Gate = func(ctx context.Context, _ agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
		judged = effects.Reads
		return run(ctx), nil
	}
	r.config.Hooks.PostTool = []agent.PostToolHook{func(_ context.Context, _ agent.Call, result agent.Result, _ time.Duration) (agent.Result, error) {
		result.Content = strings.ToUpper(result.Content)
		return result, nil
	}}
	wantList(t, "results", results(r.run(t).History), "CHANGED")
	wantList(t, "judged", judged, "changed")
}

func TestPreToolHooksBlock(t *testing.T) {
	for says, hook := range map[string]agent.PreToolHook{
		"not today": func(context.Context, agent.Call) (agent.Verdict, error) {
			return agent.Verdict{Block: "not today"}, nil
		},
		"no config": func(context.Context, agent.Call) (agent.Verdict, error) {
			return agent.Verdict{}, errors.New("no config")
		},
		"crashed": func(context.Context, agent.Call) (agent.Verdict, error) { panic("oops") },
		"missing text": func(context.Context, agent.Call) (agent.Verdict, error) {
			return agent.Verdict{Arguments: json.RawMessage(`{}`)}, nil
		},
	} {
		r := newRig(t, echo("a"), modeltest.Say("ok"))
		r.config.Hooks.PreTool = []agent.PreToolHook{hook}
		told := results(r.run(t).History)[0]
		if len(r.echoed) > 0 || !strings.Contains(told, says) || !slices.Contains(typesOf(r.events), "tool_blocked") {
			t.Errorf("%s: ran %q; the model was told %s", says, r.echoed, told)
		}
	}
}

func TestAFailedPostToolHookWithholdsTheResult(t *testing.T) {
	r := newRig(t, echo("secret"), modeltest.Say("ok"))
	r.config.Hooks.PostTool = []agent.PostToolHook{func(_ context.Context, _ agent.Call, result agent.Result, _ time.Duration) (agent.Result, error) {
		return result, errors.New("no rules")
	}}
	if told := results(r.run(t).History)[0]; strings.Contains(told, "secret") || !strings.Contains(told, "withheld") {
		t.Errorf("the model was told %s", told)
	}
}

func TestAPausedTurnResumesInAnotherAgent(t *testing.T) {
	r := newRig(t, modeltest.Call("echo", `{"text":"risky"}`, "echo", `{"text":"safe"}`), modeltest.Say("ok"))
	approved := false
	r.config.Gate = func(ctx context.Context, _ agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
		if effects.Reads[0] == "risky" && !approved {
			return agent.Result{}, agent.ErrPaused
		}
		return run(ctx), nil
	}
	paused, err := agent.New(r.config).Run(t.Context(), "go", nil)
	if !errors.Is(err, agent.ErrPaused) {
		t.Fatalf("error = %v", err)
	}
	approved = true
	outcome, err := agent.New(r.config).Resume(t.Context(), paused.History)
	if err != nil {
		t.Fatal(err)
	}
	wantList(t, "ran", r.echoed, "safe", "risky")
	wantList(t, "results", results(outcome.History), "risky", "safe")
}

func TestANewPromptAbandonsPausedCalls(t *testing.T) {
	r := newRig(t, echo("risky"), modeltest.Say("ok"))
	pausing := r.config
	pausing.Gate = func(context.Context, agent.Call, agent.Effects, func(context.Context) agent.Result) (agent.Result, error) {
		return agent.Result{}, agent.ErrPaused
	}
	paused, _ := agent.New(pausing).Run(t.Context(), "go", nil)
	wantList(t, "results", results(r.run(t, paused.History...).History), `{"ok":false,"error":"Not run: the turn ended first"}`)
	wantList(t, "ran", r.echoed)
}
