package agent_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/internal/modeltest"
)

// windowRig has a model that takes so many short steps, which trimming cannot shrink, and answers.
func windowRig(t *testing.T, steps int, summary modeltest.Reply) (*rig, *modeltest.Window) {
	window := &modeltest.Window{Size: 2000, Summary: summary}
	for i := range steps {
		window.Script = append(window.Script, echo(fmt.Sprintf("step %d of the long and winding task", i)))
	}
	window.Script = append(window.Script, modeltest.Say("ok"))
	r := newRig(t, window.Replies(2*steps+10)...)
	r.config.ContextWindow = window.Size
	return r, window
}

func TestTheTaskAndRecentStepsSurviveAnySummary(t *testing.T) {
	for name, c := range map[string]struct {
		summary modeltest.Reply
		notes   string
	}{
		"written": {modeltest.Say("<think>hm</think>All is well."), "]\nAll is well."},
		"refused": {modeltest.Fail(400, "no"), "Called echo"},
		"empty":   {modeltest.Say(""), "Called echo"},
		"endless": {modeltest.Hang(strings.Repeat("and so on ", 400)), "and so on"},
	} {
		t.Run(name, func(t *testing.T) {
			r, window := windowRig(t, 45, c.summary)
			rule := []model.Message{{Role: model.User, Content: "Never touch b.txt"}, {Role: model.Assistant, Content: "I will not."}}
			history := r.run(t, rule...).History
			shown, _ := r.seen()
			if tally := window.Tally(); tally.Summaries < 2 || tally.Summaries > 4 || tally.Refusals > 0 || shown != "ok" || !slices.Contains(typesOf(r.events), "context:summarising") {
				t.Errorf("%+v, shown %q", tally, shown)
			}
			if history[0].Content != rule[0].Content || history[2].Content != "go" || !strings.Contains(history[3].Content, c.notes) {
				t.Errorf("history = %+v", history[:4])
			}
			requests := r.server.Requests()
			for i, request := range requests[1:] {
				if requests[i].AsksForSummary() {
					if kept := strings.Count(request.Raw, "winding task\",\"tool_call_id"); kept < 3 {
						t.Errorf("%d steps follow a summary", kept)
					}
				}
			}
		})
	}
}

func TestTheCallLimitCountsAcrossSummariesAndPauses(t *testing.T) {
	r, window := windowRig(t, 45, modeltest.Say("Notes."))
	r.config.MaxToolCalls = 20
	var pausedAt []string
	r.config.OnToolLimit = func(_ context.Context, reached agent.ToolLimitReached) (bool, error) {
		if reached.Limit <= 20*len(pausedAt) {
			return true, nil
		}
		pausedAt = append(pausedAt, fmt.Sprint(reached.Used, " after ", len(r.echoed)))
		return false, agent.ErrPaused
	}
	outcome, err := agent.New(r.config).Run(t.Context(), "go", nil)
	for errors.Is(err, agent.ErrPaused) {
		outcome, err = agent.New(r.config).Resume(t.Context(), outcome.History)
	}
	wantList(t, "paused at", pausedAt, "20 after 20", "40 after 40")
	if err != nil || window.Tally().Summaries == 0 {
		t.Errorf("error = %v, %+v", err, window.Tally())
	}
}

func TestStoppingDuringASummaryKeepsTheHistory(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, _ := windowRig(t, 45, func(s *modeltest.Stream) { cancel(); <-s.Gone })
	outcome, err := agent.New(r.config).Run(ctx, "go", nil)
	if !errors.Is(err, context.Canceled) || len(results(outcome.History)) != len(r.echoed) {
		t.Errorf("error = %v, history = %+v", err, outcome.History)
	}
}

func TestToolsThatFillTheWindowGiveOneError(t *testing.T) {
	r, window := windowRig(t, 0, nil)
	for i := range 40 {
		r.addTool(fmt.Sprint(strings.Repeat("long_", 40), i), false, nil)
	}
	if _, err := agent.New(r.config).Run(t.Context(), "hi", nil); !errors.Is(err, model.ErrContextOverflow) || len(r.server.Requests()) != 1 {
		t.Errorf("error = %v, %+v", err, window.Tally())
	}
}

func TestASecondOverflowFails(t *testing.T) {
	bulk := modeltest.Call("bulk", "{}")
	r := bulkyRig(t, bulk, bulk, modeltest.Overflow(2100, 2000), modeltest.Overflow(2100, 2000))
	if _, err := agent.New(r.config).Run(t.Context(), "go", nil); !errors.Is(err, model.ErrContextOverflow) {
		t.Errorf("error = %v", err)
	}
}

func TestALongChatKeepsItsFirstAndLatestMessages(t *testing.T) {
	window := &modeltest.Window{Size: 2000, Summary: modeltest.Say("Notes."), Script: slices.Repeat([]modeltest.Reply{modeltest.Say("Quite so.")}, 80)}
	r := newRig(t, window.Replies(100)...)
	r.config.ContextWindow = window.Size
	var outcome agent.Outcome
	for i := range 80 {
		var err error
		if outcome, err = agent.New(r.config).Run(t.Context(), fmt.Sprint("Message ", i, strings.Repeat(" and more", 10)), outcome.History); err != nil {
			t.Fatal(err)
		}
	}
	if sent := r.server.LastRequest().Raw; !strings.Contains(sent, "Message 0 ") || !strings.Contains(sent, "Message 75 ") || window.Tally().Summaries > 8 {
		t.Errorf("%+v, sent %s", window.Tally(), sent)
	}
}

// The server's window is not the configured one, and its tokenizer is far from the guess.
func TestNoRequestIsRefusedTwice(t *testing.T) {
	refusals := 0
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		window := &modeltest.Window{Size: 4096, Summary: modeltest.Say("Notes."), Count: func(request modeltest.Request) int {
			return len(request.Raw)/4 + strings.Count(request.Raw, "z")
		}}
		for i := range 20 {
			text := fmt.Sprint(i, strings.Repeat([]string{"word ", "zzzzz", "12345", "世界"}[random.IntN(4)], random.IntN(1<<random.IntN(12))))
			window.Script = append(window.Script, echo(text))
		}
		window.Script = append(window.Script, modeltest.Say("ok"))
		r := newRig(t, window.Replies(60)...)
		if _, err := agent.New(r.config).Run(t.Context(), "go", nil); err != nil {
			t.Errorf("seed %d: error = %v, %+v", seed, err, window.Tally())
		}
		refusals += window.Tally().Refusals
	}
	if refusals == 0 {
		t.Error("no request was ever refused")
	}
}

func TestACallIDIsNotUsedAgainAfterASummary(t *testing.T) {
	r, window := windowRig(t, 30, modeltest.Say("Notes."))
	for i := range 30 {
		window.Script[i] = func(s *modeltest.Stream) {
			s.Delta(fmt.Sprintf(`{"tool_calls":[{"id":"call_0","function":{"name":"echo","arguments":{"text":"step %d of the long task"}}}]}`, i))
			s.Finish("tool_calls")
		}
	}
	r.run(t)
	ids := map[string]bool{}
	for _, event := range r.events {
		if start, ok := event.(agent.ToolStart); ok {
			ids[start.CallID] = true
		}
	}
	if len(ids) != 30 || window.Tally().Summaries == 0 {
		t.Errorf("%d ids, %+v", len(ids), window.Tally())
	}
}

func TestOldArgumentsAreTrimmedBeforeAnySummary(t *testing.T) {
	r := newRig(t, echo(strings.Repeat("one ", 500)), echo(strings.Repeat("two ", 500)), modeltest.Say("ok"))
	r.config.ContextWindow = 2400
	history := r.run(t).History
	if old, last := history[1].ToolCalls[0].Arguments, history[3].ToolCalls[0].Arguments; len(old) > 300 || len(last) < 2000 {
		t.Errorf("the arguments have %d and %d bytes", len(old), len(last))
	}
}
