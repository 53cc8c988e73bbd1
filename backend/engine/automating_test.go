package engine_test

import (
	"os"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (f *fixture) automations() []protocol.Automation {
	all, err := f.Automations().List("")
	testenv.Must(f.t, err)
	return all
}

func TestAskingForAnAutomationNeedsApprovalEachTime(t *testing.T) {
	f := newFixture(t, "")
	create := modeltest.Call("automation_create", `{"name":"Notes","when":"every Friday at five","prompt":"Summarise the notes."}`)
	f.prompt = "summarise the notes every week"
	question := f.play(no, create, done)[0]
	if question.Reason != "This would set up “Notes”, to run by itself every Friday at 17:00." || len(question.Choices) != 1 ||
		!strings.Contains(question.Preview, f.work) || !strings.HasSuffix(question.Preview, "Summarise the notes.") || len(f.automations()) > 0 {
		t.Fatalf("question = %+v, automations = %+v", question, f.automations())
	}
	if sent := f.model.Requests()[0].Last(); !strings.Contains(sent, "automation_create") {
		t.Errorf("no hint in %s", sent)
	}
	f.play(yes, create, done)
	if made := f.automations(); len(made) != 1 || made[0].Plan.Workspace != f.work || !strings.Contains(latest[protocol.ToolResult](f).Content, "service is off") {
		t.Fatalf("automations = %+v, result = %+v", made, latest[protocol.ToolResult](f))
	}

	f.play(yes, modeltest.Call("automation_change", `{"name":"notes","when":"in 2 hours"}`), done)
	f.play(yes, modeltest.Call("automation_change", `{"name":"notes","action":"pause"}`), done)
	if listed := f.use("automation_list", `{}`).Content; !strings.Contains(listed, `"Notes" runs once on`) || !strings.Contains(listed, "paused") {
		t.Errorf("listed %s", listed)
	}
	if f.play(yes, modeltest.Call("automation_change", `{"name":"notes","action":"remove"}`), done); len(f.automations()) > 0 {
		t.Error("it is still there")
	}

	testenv.Must(t, os.Mkdir(f.inHome("Downloads"), 0o755))
	f.play(yes, modeltest.Call("automation_create", `{"name":"Sort","watch":"Downloads","prompt":"Sort them."}`), done)
	if plan := f.automations()[0].Plan; plan.Watch.Folder != f.inHome("Downloads") || plan.Workspace != plan.Watch.Folder {
		t.Errorf("plan = %+v", plan)
	}
}

func TestAnAutomationThatCannotBeIsRefusedWithoutAQuestion(t *testing.T) {
	f := newFixture(t, "")
	for arguments, want := range map[string]string{
		`{"name":"a","prompt":"b"}`:                                      "give either",
		`{"name":"a","prompt":"b","when":"now and then"}`:                "every Friday at 17:00",
		`{"name":"a","prompt":"b","when":"2020-01-01 at 9"}`:             "has passed",
		`{"name":"a","prompt":"b","watch":"nowhere"}`:                    "nowhere",
		`{"name":"a","prompt":"b","when":"hourly","folder":"~"}`:         "folder",
		`{"name":"a","prompt":"b","when":"hourly","grants":["network"]}`: "there is no",
	} {
		if result := f.use("automation_create", arguments); !strings.Contains(result.Content, want) || len(f.automations()) > 0 {
			t.Errorf("%s gave %s", arguments, result.Content)
		}
	}
}

func TestOnlyTheUsersOwnChatsMakeAutomations(t *testing.T) {
	f := newFixture(t, `"tools": {"policy": "all"}`)
	const arguments = `{"name":"a","prompt":"b","when":"hourly"}`
	for _, request := range []protocol.NewChat{{Origin: protocol.APIOrigin}, {Origin: protocol.ChannelOrigin}, {Origin: protocol.ScheduleOrigin, Automation: "some"}} {
		if f.newChat(request); !strings.Contains(f.use("automation_create", arguments).Content, "no tool") {
			t.Errorf("in %+v: %+v", request, latest[protocol.ToolResult](f))
		}
	}
	f.newChat(protocol.NewChat{})
	if f.play(nil, modeltest.Call("run_subagent", `{"task":"x"}`), modeltest.Call("automation_create", arguments), done, done); len(f.automations()) > 0 {
		t.Errorf("automations = %+v", f.automations())
	}
}

func TestAPlainRequestIsPutToTheUserWithoutALocalModelsHelp(t *testing.T) {
	f := newFixture(t, "")
	f.prompt = "every Friday at five, summarise this week's notes"
	if f.play(yes, done); len(f.model.Requests()) != 1 || f.automations()[0].Trigger != "every Friday at 17:00" || f.automations()[0].Plan.Prompt != "summarise this week's notes" {
		t.Fatalf("automations = %+v", f.automations())
	}
	f.configure(`"tools": {"policy": "all"}`) // under which nobody would check the guess
	f.prompt = "every day at 9, tidy up"
	if f.play(nil, done); len(f.automations()) != 1 || !strings.Contains(f.model.LastRequest().Last(), "automation_create") {
		t.Errorf("automations = %+v", f.automations())
	}
}
