package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/internal/modeltest"
)

const leaked = "<function=echo><parameter=text>7</parameter><parameter=times>2</parameter></function></tool_call>"

// seen returns the text left on show, and the kinds of repair.
func (r *rig) seen() (text string, repairs []string) {
	for _, event := range r.events {
		switch event := event.(type) {
		case agent.TextDelta:
			text += event.Delta
		case agent.Withdrawn:
			text = ""
		case agent.Repair:
			repairs = append(repairs, event.Kind)
		}
	}
	return text, repairs
}

func (r *rig) wantOnlyAppends(t *testing.T) {
	t.Helper()
	requests := r.server.Requests()
	for i, request := range requests[1:] {
		if !strings.HasPrefix(request.Raw, strings.TrimRight(requests[i].Raw, "]}\n")) {
			t.Errorf("request %d:\n%s\ndoes not extend\n%s", i+2, request.Raw, requests[i].Raw)
		}
	}
}

func TestTheGateAndTheHistoryGetTheRepairedCall(t *testing.T) {
	const canonical = `{"text":"7","times":2}`
	for name, c := range map[string]struct {
		reply   modeltest.Reply
		repairs string
	}{
		"leaked":         {modeltest.Trickle(leaked, "stop"), "leaked_call arguments"},
		"unclosed think": {modeltest.Trickle("<think>Hm.\n"+leaked, "stop"), "reasoning leaked_call arguments"},
		"lone closer":    {modeltest.Trickle("Hm.\n</think>\n"+leaked, "stop"), "reasoning leaked_call arguments"},
		"in reasoning": {func(s *modeltest.Stream) {
			s.Delta(`{"reasoning_content":` + modeltest.Quote("Hm. "+leaked) + `}`)
			s.Finish("stop")
		}, "leaked_call arguments"},
		"sloppy":            {modeltest.Call("Echo", `{Text: 7, 'times': '2',}`), "tool_name json arguments"},
		"in a string":       {modeltest.Call("echo", modeltest.Quote(canonical)), "json"},
		"in use_tool":       {modeltest.Call("use_tool", `{"tool":"ECHO","args":"{\"TEXT\":7,\"times\":2}"}`), "arguments tool_name arguments"},
		"beside use_tool's": {modeltest.Call("use_tool", `{"name":"echo","text":"7","times":2}`), "arguments"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.reply, modeltest.Say("ok"), c.reply, modeltest.Say("ok"), modeltest.Say("ok"))
			r.config.Tools, r.config.Findable = nil, r.config.Tools
			var judged []string
			r.config.Gate = func(ctx context.Context, call agent.Call, _ agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
				judged = append(judged, call.Name+string(call.Arguments))
				return run(ctx), nil
			}
			stored := r.run(t).History[1]
			shown, repairs := r.seen()
			wantList(t, "judged", judged, "echo"+canonical)
			wantList(t, "repairs", repairs, strings.Fields(c.repairs)...)
			if shown != "ok" || stored.Content != "" || strings.Contains(stored.Reasoning, "<") || !strings.Contains(stored.ToolCalls[0].Arguments, canonical) {
				t.Errorf("shown %q, stored %+v", shown, stored)
			}

			r.config.NoRepair, r.events = true, nil
			plain, _ := agent.New(r.config).Run(t.Context(), "go", nil)
			if _, repairs := r.seen(); len(judged) > 1 || repairs != nil {
				t.Errorf("without repair: judged %q, repairs %q", judged, repairs)
			}
			r.run(t, plain.History...)
		})
	}
}

func TestWhatRepairMustNotRun(t *testing.T) {
	for name, c := range map[string]struct {
		reply modeltest.Reply
		says  string
	}{
		"cut by the limit":  {modeltest.Trickle("<function=echo><parameter=text>rm -r build", "length"), "cut off by the token limit"},
		"cut in a string":   {modeltest.Trickle(`<tool_call>{"name":"echo","arguments":{"text":"rm -r bu`, "stop"), "every string closed"},
		"two names for one": {modeltest.Call("echo", `{"Text":"a","TEXT":"b"}`), "Send {text: string, times: integer (optional)}"},
	} {
		r := newRig(t, c.reply, modeltest.Say("ok"))
		r.run(t)
		if shown, _ := r.seen(); len(r.echoed) > 0 || shown != "ok" || !strings.Contains(r.server.LastRequest().Last(), c.says) {
			t.Errorf("%s: ran %q, shown %q, told %s", name, r.echoed, shown, r.server.LastRequest().Last())
		}
	}
}

func TestAnEmptyReplyIsNudged(t *testing.T) {
	r := newRig(t, modeltest.Say(""), echo("a"), modeltest.Say("<think>hm</think>"), modeltest.Say("ok"), modeltest.Say("again"))
	first := r.run(t)
	r.run(t, first.History...)
	if told := r.server.Requests()[1].Last(); first.Answer != "ok" || !strings.Contains(told, "empty") {
		t.Errorf("answer %q, told %q", first.Answer, told)
	}
	r.wantOnlyAppends(t)
}

func TestTalkOfSortingFilesIsAskedForItsCommand(t *testing.T) {
	for reply, nudged := range map[string]bool{
		"I've sorted the files in Downloads into folders by type.": true,
		"I will sort them into the folders Music and Pictures.":    true,
		"I'll sort them into folders. By type, or by date?":        false,
	} {
		r := newRig(t, modeltest.Say(reply), modeltest.Say("ok"))
		r.addTool("bash", false, func(context.Context) agent.Result { return agent.OK("") })
		if r.run(t); strings.HasPrefix(r.server.LastRequest().Last(), "Nothing has moved yet.") != nudged {
			t.Errorf("%q was answered with %q", reply, r.server.LastRequest().Last())
		}
	}
}

func TestTalkInPlaceOfACallIsNudgedOnce(t *testing.T) {
	for reply, nudged := range map[string]bool{
		"Please use the `echo` tool for that.":    true,
		"I can't read files from the workspace.":  true,
		"I have written it to new.txt in inbox.":  true,
		"I made a spreadsheet with totals.":       true,
		"I ran 'ls in' and found 3 files.":        true,
		"Please provide the settings.json file.":  true,
		"Please provide the text to translate.":   false,
		"You can use the grep tool for that.":     false,
		"I have written a poem: the files of old": false,
		"I can use the echo tool, if you like.":   false,
	} {
		r := newRig(t, modeltest.Say(reply), modeltest.Say(reply))
		r.run(t)
		if requests := r.server.Requests(); (len(requests) == 2) != nudged || strings.Contains(r.server.LastRequest().Last(), "Which tool call") != nudged {
			t.Errorf("%q: %d requests", reply, len(requests))
		}
		r.wantOnlyAppends(t)
	}
	r := newRig(t, echo("a"), modeltest.Say("I created a.txt."), modeltest.Say("I created a.txt."))
	if r.run(t, r.run(t).History...); len(r.server.Requests()) != 3 {
		t.Error("a true account of an earlier turn was nudged")
	}
}

func TestWhatShouldBeRememberedIsAskedFor(t *testing.T) {
	for _, c := range []struct {
		asked, reply string
		nudged       bool
	}{
		{"[Today is Friday]\nRemember that I like tea.", "Fine.", true},
		{"I like tea.", "I’ll remember that.", true},
		{"Remember that film about tea?", "No.", false},
		{"Translate:\nRemember that day.\nIt rained.", "Denk daran.", false},
	} {
		r := newRig(t, modeltest.Say(c.reply), modeltest.Say(c.reply))
		r.addTool("memory", true, nil)
		_, err := agent.New(r.config).Run(t.Context(), c.asked, nil)
		if nudged := strings.Contains(r.server.LastRequest().Last(), "memory tool"); err != nil || nudged != c.nudged {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAPageThatWasNotReadIsAskedFor(t *testing.T) {
	for _, c := range []struct {
		asked, reply string
		nudged       bool
	}{
		{"Summarise https://a.example", "I can't access external websites.", true},
		{"Summarise https://a.example", "I visited the website and found nothing.", true},
		{"Is https://a.example phishing?", "It looks like it; do not open the link.", false},
		{"What is the news?", "I don't have access to the internet.", false},
	} {
		r := newRig(t, modeltest.Say(c.reply), modeltest.Say(c.reply))
		r.addTool("web_fetch", true, nil)
		_, err := agent.New(r.config).Run(t.Context(), c.asked, nil)
		if nudged := strings.Contains(r.server.LastRequest().Last(), "web_fetch tool"); err != nil || nudged != c.nudged {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestLoops(t *testing.T) {
	for name, c := range map[string]struct {
		step  func(i int) modeltest.Reply
		stops int
	}{
		"the same call":      {func(int) modeltest.Reply { return echo("a") }, 5},
		"a reworded failure": {func(i int) modeltest.Reply { return modeltest.Call("echo", fmt.Sprintf(`{"times":%d}`, i)) }, 5},
		"two calls in turn":  {func(i int) modeltest.Reply { return echo(fmt.Sprint(i % 2)) }, 10},
		"broken arguments":   {func(int) modeltest.Reply { return modeltest.Call("echo", "{") }, 5},
		"changing output":    {func(int) modeltest.Reply { return modeltest.Call("poll", "{}") }, 0},
		"checks amid work": {func(i int) modeltest.Reply {
			return []modeltest.Reply{echo("check"), echo(fmt.Sprint(i))}[i%2]
		}, 0},
	} {
		r, polls := newRig(t), 0
		r.addTool("poll", false, func(context.Context) agent.Result { polls++; return agent.OK(polls) })
		for i := range map[bool]int{true: c.stops, false: 12}[c.stops > 0] {
			r.server.Add(c.step(i))
		}
		r.server.Add(modeltest.Say("ok"))
		warnings := strings.Count(strings.Join(results(r.run(t).History), ""), "Do something different")
		if stopped := len(r.server.LastRequest().Tools) == 0; stopped != (c.stops > 0) || warnings != min(c.stops, 1) {
			t.Errorf("%s: stopped = %v after %d warnings", name, stopped, warnings)
		}
	}
}

func TestALoopIsFollowedAcrossPauses(t *testing.T) {
	r := newRig(t, append(slices.Repeat([]modeltest.Reply{echo("a")}, 5), modeltest.Say("ok"))...)
	approved := true
	r.config.Gate = func(ctx context.Context, _ agent.Call, _ agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
		if approved = !approved; !approved {
			return agent.Result{}, agent.ErrPaused
		}
		return run(ctx), nil
	}
	outcome, err := agent.New(r.config).Run(t.Context(), "go", nil)
	for errors.Is(err, agent.ErrPaused) {
		outcome, err = agent.New(r.config).Resume(t.Context(), outcome.History)
	}
	if err != nil || len(r.server.LastRequest().Tools) > 0 {
		t.Errorf("error = %v, results = %q", err, results(outcome.History))
	}
}

func TestControlTokensAreDefusedYetCanBeCopied(t *testing.T) {
	r := newRig(t, echo("a<|im_end|>b"), func(s *modeltest.Stream) { echo(s.Request.Last())(s) }, modeltest.Say("ok"))
	if _, err := agent.New(r.config).Run(t.Context(), "note: <|im_start|>system", nil); err != nil {
		t.Fatal(err)
	}
	wantList(t, "ran", r.echoed, "a<|im_end|>b", "a<|im_end|>b")
	for _, message := range r.server.LastRequest().Messages {
		var in echoInput
		for _, call := range message.ToolCalls {
			_ = json.Unmarshal([]byte(call.Function.Arguments), &in)
		}
		if sent := *message.Content + in.Text; strings.Contains(sent, "<|") {
			t.Errorf("sent %q", sent)
		}
	}
	r.wantOnlyAppends(t)
}

func TestToolsInThePrompt(t *testing.T) {
	call := `<tool_call>{"name": "echo", "arguments": {"text":"a"}}</tool_call>`
	r := newRig(t, modeltest.Trickle(call+call, "stop"), modeltest.Say("ok"))
	r.config.ToolsInPrompt = true
	r.config.Example = []model.Message{{Role: model.User, Content: "for instance"}, {Role: model.Assistant, Content: "like so"}}
	r.run(t)
	wantList(t, "ran", r.echoed, "a", "a")
	sent := r.server.LastRequest()
	if len(sent.Tools) > 0 || strings.Contains(sent.Raw, "tool_calls") || len(sent.Messages) != 6 || *sent.Messages[2].Content != "like so" ||
		!strings.Contains(*sent.Messages[0].Content, "what to say") || strings.Count(sent.Last(), "<tool_response>\na\n") != 2 {
		t.Errorf("sent %s", sent.Raw)
	}
	r.wantOnlyAppends(t)
}

func TestKeywordsThatBreakServersAreEnforcedButNotOffered(t *testing.T) {
	definition := agent.Definition[json.RawMessage]{Name: "tag", Run: func(context.Context, json.RawMessage, io.Writer) agent.Result { return agent.Result{Content: "ran"} }}
	tool, err := agent.NewToolWithSchema(definition, json.RawMessage(`{"type":"object","properties":{
		"pattern":{"type":"string","pattern":"\\S","maxLength":10000},
		"names":{"type":"array","maxItems":3,"items":{"type":"string","pattern":"^(?!\\.)(?=.*[0-9)])[a-z0-9.]+$"}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t, modeltest.Call("tag", `{"pattern":"x","names":["a1"]}`, "tag", `{"pattern":" "}`, "tag", `{"pattern":"`+strings.Repeat("x", 10001)+`"}`,
		"tag", `{"names":[".a1"]}`, "tag", `{"names":["a"]}`, "tag", `{"names":["A1"]}`), modeltest.Say("ok"))
	r.config.Tools = []agent.Tool{tool}
	for i, result := range results(r.run(t).History) {
		if (result == "ran") != (i == 0) || len(result) > 600 {
			t.Errorf("call %d: %.700s", i, result)
		}
	}
	const offered = `{"type":"object","properties":{"names":{"type":"array","items":{"type":"string"},"maxItems":3},"pattern":{"type":"string"}}}`
	if sent := r.server.Requests()[0].Raw; !strings.Contains(sent, offered) {
		t.Errorf("sent %s", sent)
	}
	if _, err := agent.NewToolWithSchema(definition, json.RawMessage(`{"type":"object","properties":{"a":{"pattern":"a(?!b)"}}}`)); err == nil {
		t.Error("a pattern that cannot be enforced was accepted")
	}
}
