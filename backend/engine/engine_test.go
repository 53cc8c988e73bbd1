package engine_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestEveryCallIsAuditedAndAStepKeepsItsOrder(t *testing.T) {
	f := newFixture(t, "", modeltest.Call(
		"write_file", `{"path":"a.sh","content":"echo one"}`,
		"edit_file", `{"path":"a.sh","old_str":"one","new_str":"two"}`,
		"bash", `{"command":"sh a.sh"}`,
		"write_file", `{"path":"~/.ssh/config","content":""}`,
		"read_file", `{"path":"~/.osagent/config.json"}`,
	), modeltest.Say("ok"))
	f.send("go")
	await[protocol.RunEnded](f)
	intents, results := all[protocol.Intent](f), all[protocol.ToolResult](f)
	if len(intents) != 5 || len(all[protocol.Outcome](f)) != 3 || results[2].Content != "[OK]\ntwo" {
		t.Fatalf("log = %+v", f.log)
	}
	if !slices.Equal(intents[0].Writes, []string{f.path("a.sh")}) || intents[0].DecidedBy != "policy:auto" || intents[2].Sandbox != "bubblewrap" || intents[2].Network {
		t.Errorf("allowed: %+v", intents[:3])
	}
	for i := 3; i < 5; i++ {
		if intents[i].Allowed || intents[i].DecidedBy != "sandbox" || results[i].Status != protocol.CallBlocked {
			t.Errorf("refused: %+v, %+v", intents[i], results[i])
		}
	}
}

func TestAWaitingRunSurvivesARestartAndTheFirstAnswerWins(t *testing.T) {
	f := newFixture(t, `"tools": {"policy": "confirm"}`, modeltest.Bash("echo x >> made"), modeltest.Say("ok"))
	f.send("go")
	question := await[protocol.Question](f)
	f.restart()
	if chats, _ := f.Chats().Recent(1); chats[0].State != protocol.Waiting || testenv.Exists(f.path("made")) {
		t.Fatalf("chats = %+v", chats)
	}
	testenv.Must(t, f.Answer(f.chat, protocol.Answer{QuestionID: question.ID, Approved: true}))
	if err := f.Answer(f.chat, protocol.Answer{QuestionID: question.ID}); !errors.Is(err, engine.ErrNotWaiting) {
		t.Errorf("a second answer: %v", err)
	}
	if await[protocol.RunEnded](f); testenv.Read(t, f.path("made")) != "x\n" || all[protocol.Intent](f)[0].DecidedBy != "user" {
		t.Errorf("log = %+v", f.log)
	}
}

func TestAnApprovalDoesNotCoverWhatTheUserWasNotShown(t *testing.T) {
	f := newFixture(t, `"tools": {"policy": "confirm"}`, modeltest.Bash("touch made"))
	f.send("go")
	question := await[protocol.Question](f)
	f.configure(`"tools": {"policy": "confirm"}, "sandbox": {"enabled": false}`)
	testenv.Must(t, f.Answer(f.chat, protocol.Answer{QuestionID: question.ID, Approved: true}))
	if again := await[protocol.Question](f); !strings.Contains(again.Reason, "all your rights") || testenv.Exists(f.path("made")) {
		t.Errorf("question = %+v", again)
	}
}

func TestStopOrANewMessageEndsAWaitingRun(t *testing.T) {
	f := newFixture(t, `"tools": {"policy": "confirm"}`, modeltest.Bash("touch made"), modeltest.Bash("touch made"), modeltest.Say("ok"))
	f.send("one")
	await[protocol.Question](f)
	testenv.Must(t, f.Stop(f.chat))
	f.send("two")
	await[protocol.Question](f)
	f.send("three")
	await[protocol.RunEnded](f)
	want := []protocol.RunEnded{{Status: protocol.Stopped}, {Status: protocol.Stopped}, {Status: protocol.Finished}}
	if ends := all[protocol.RunEnded](f); !slices.Equal(ends, want) || testenv.Exists(f.path("made")) {
		t.Errorf("ends = %+v", ends)
	}
}

func TestTheToolLimitAsksEachTimeItIsReached(t *testing.T) {
	call := modeltest.Bash("true")
	f := newFixture(t, `"agent": {"maxToolCalls": 1}`, call, call, call, modeltest.Say("summary"))
	f.send("go")
	for _, goOn := range []bool{true, false} {
		testenv.Must(t, f.Answer(f.chat, protocol.Answer{QuestionID: await[protocol.Question](f).ID, Approved: goOn}))
	}
	if end := await[protocol.RunEnded](f); end.Status != protocol.Finished || len(all[protocol.Outcome](f)) != 2 || len(f.model.LastRequest().Tools) > 0 {
		t.Errorf("log = %+v", f.log)
	}
}

func TestACompactedHistoryIsKeptAndTheLogStaysWhole(t *testing.T) {
	f := newFixture(t, `"agent": {"contextWindowSize": 3000}`)
	for len(all[protocol.Compaction](f)) < 2 {
		f.use("bash", `{"command":"seq 1000 1500"}`)
	}
	before := f.model.LastRequest().Raw
	f.restart()
	f.model.Add(modeltest.Say("ok"))
	f.send("more")
	await[protocol.RunEnded](f)
	if after := f.model.LastRequest().Raw; !strings.Contains(after, "Output removed") || !strings.HasPrefix(after, strings.TrimRight(before, "]}\n")) {
		t.Errorf("the next request does not extend the compacted one: %s", after)
	}
	if first := all[protocol.ToolResult](f)[0]; !strings.HasSuffix(first.Content, "1500") {
		t.Errorf("the log holds %q", first.Content)
	}
}

func TestARefusedMessageSavesNothing(t *testing.T) {
	f := newFixture(t, "")
	for says, message := range map[string]protocol.Message{
		"empty":         {Text: " \n"},
		"longer than":   {Text: strings.Repeat("x", engine.MaxMessageBytes+1)},
		"cannot attach": {Text: "a", Attachments: []string{"relative.txt"}},
	} {
		if _, err := f.Send(f.chat, message); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", says, err)
		}
	}
	testenv.Must(t, os.Remove(f.work))
	if _, err := f.Send(f.chat, protocol.Message{Text: "hi"}); err == nil || !strings.Contains(err.Error(), "is gone") {
		t.Errorf("without its folder: %v", err)
	}
	if chats, _ := f.Chats().Recent(10); len(chats) > 0 {
		t.Errorf("chats = %+v", chats)
	}
}
