package engine_test

import (
	"slices"
	"strings"
	"testing"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// replays checks that the last run comes out the same, with no request and nothing saved.
func (f *fixture) replays(modelCalls, toolCalls int) {
	f.t.Helper()
	requests, before := len(f.model.Requests()), f.usage().Total
	replay, err := f.Replay(f.t.Context(), f.run())
	testenv.Must(f.t, err)
	if replay.Divergence != nil || replay.ModelCalls != modelCalls || replay.ToolCalls != toolCalls {
		f.t.Errorf("replay = %+v, %+v", replay, replay.Divergence)
	}
	if snapshot, _ := f.Snapshot(f.t.Context(), f.chat); len(f.model.Requests()) != requests || f.usage().Total != before || len(snapshot.Entries) != len(f.log) {
		f.t.Error("the replay had an effect")
	}
}

func TestAReplayRepeatsEveryKindOfRunWithNoEffect(t *testing.T) {
	f := newFixture(t, `"agent": {"maxToolCalls": 6}`)
	online := modeltest.Call("bash", `{"command":"echo x >> log","needs":["network"]}`, "read_file", `{"path":"log"}`)
	leaked := modeltest.Say(`<tool_call>{"name":"bash","arguments":{"command":"echo \"\\xff\" >> log; printf '\\xff'"}}</tool_call>`)
	f.play(once, online, leaked, modeltest.Call("read_file", `{}`, "nothing", `{`), modeltest.Say(""), modeltest.Call("complete", `{"summary":"Added two lines to the log."}`))
	written := testenv.Read(t, f.path("log"))
	f.replays(5, 6)
	f.want("log", written)

	f.play(nil, append(slices.Repeat([]modeltest.Reply{modeltest.Bash("false")}, 5), done)...)
	f.replays(6, 5)
	f.play([]protocol.Answer{{Text: "blue"}, {}}, modeltest.Call("clarify", `{"question":"Which?"}`), modeltest.Call(slices.Repeat([]string{"bash", `{"command":"true"}`}, 7)...), done)
	f.replays(3, 8)
	f.play(nil, modeltest.Bash("true"), modeltest.Fail(400, "{}"))
	f.replays(2, 1)

	release := make(chan struct{})
	f.model.Add(func(s *modeltest.Stream) { <-release; modeltest.Bash("true")(s) }, modeltest.Hang("So far"))
	requests := len(f.model.Requests())
	f.send("go")
	testenv.Eventually(t, "the model is asked", func() bool { return len(f.model.Requests()) == requests+1 })
	_, err := f.Submit(f.chat, protocol.Message{Text: "and this"})
	testenv.Must(t, err)
	close(release)
	testenv.Eventually(t, "the model is asked again", func() bool { return len(f.model.Requests()) == requests+2 })
	testenv.Must(t, f.Stop(f.chat))
	await[protocol.RunEnded](f)
	f.replays(2, 1)
}

func TestAReplayShowsTheFirstDivergence(t *testing.T) {
	f := newFixture(t, "")
	f.addAgent("editor", "persona: You are exacting.")
	f.chatWith("editor")
	f.play(nil, modeltest.Call("file_info", `{"path":"."}`), done)
	diverges := func(what, diff string, modelCalls int) {
		t.Helper()
		replay, err := f.Replay(t.Context(), "last")
		if got := replay.Divergence; err != nil || got == nil || !strings.Contains(got.What, what) || !strings.Contains(got.Diff, diff) || replay.ModelCalls != modelCalls {
			t.Errorf("replay = %+v, %+v, %v", replay, got, err)
		}
	}
	f.configure(`"tools": {"disabled": ["todo"]}`)
	diverges("Model call 1 would be sent other tools", "\n-todo: ", 0)
	f.configure("")
	f.replays(2, 1)
	testenv.Must(t, f.Agents().Save("editor", protocol.AgentEdit{Base: "persona: You are exacting.", Text: "persona: You are kind."}))
	diverges("another system text", "-You are exacting.\n+You are kind.", 0)

	f.newChat(protocol.NewChat{})
	f.play(nil, modeltest.Call("bash", `{"command":"true"}`, "bash", `{"command":"echo"}`), done)
	f.configure(`"agent": {"maxToolCalls": 1}`)
	diverges("The replay asks a question, where the record has a tool's result", "", 1)
}

func TestAnotherModelIsAskedEachStepAndNothingRuns(t *testing.T) {
	f := newFixture(t, "")
	f.play(nil, modeltest.Bash("echo 1"), modeltest.Bash("echo 2"), modeltest.Bash("echo 3"), modeltest.Say("Done."))
	other := modeltest.Start(t, modeltest.Call("bash", `{ "command": "echo 1" }`), modeltest.Bash("touch ran"), done, done)
	testenv.Must(t, f.Override(func(o *engine.Overrides) { o.ModelURL = other.URL }))
	compared, err := f.Compare(t.Context(), f.run(), "", func(int, int) {})
	testenv.Must(t, err)
	var verdicts []string
	for i, step := range compared.Steps {
		if verdicts = append(verdicts, step.Verdict); other.Requests()[i].Raw != f.model.Requests()[i].Raw {
			t.Errorf("step %d was asked as %s", i+1, other.Requests()[i].Raw)
		}
	}
	if got := strings.Join(verdicts, ", "); got != "same, other arguments, different, other words" || f.usage().ByPurpose[1].Name != "replay" {
		t.Errorf("verdicts = %s, usage = %+v", got, f.usage())
	}
	f.want("ran", "-")
}
