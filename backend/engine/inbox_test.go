package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"osagent/backend/internal/automation"
	"osagent/backend/internal/inbox"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// away is a service's engine with one automation, Notes.
type away struct{ *fixture }

func newAway(t *testing.T, replies ...modeltest.Reply) away {
	a := away{newFixture(t, `"memory": {}`, replies...)}
	a.Serve(func(err error) { t.Error(err) })
	_, err := a.Automations().Add(protocol.AutomationPlan{Name: "Notes", Prompt: "go", Workspace: a.work, Schedule: &protocol.Schedule{When: "every 30 days"}})
	testenv.Must(t, err)
	return a
}

func (a away) comeBack() {
	a.restart()
	a.Serve(func(err error) { a.t.Error(err) })
}

// runNotes returns once the run has ended, or waits.
func (a away) runNotes() protocol.AutomationRun {
	a.t.Helper()
	run, err := a.Automations().RunNow("Notes")
	testenv.Must(a.t, err)
	testenv.Eventually(a.t, "the run rests", func() bool {
		run, _ = a.Automations().Run(run.ID)
		return run.State != protocol.RunQueued && run.State != protocol.RunWorking
	})
	return run
}

func (a away) awaitInbox(count int, want ...string) []protocol.InboxItem {
	a.t.Helper()
	var box protocol.Inbox
	testenv.Eventually(a.t, fmt.Sprintf("the inbox counts %d of %q", count, want), func() bool {
		box, _ = a.Inbox().List()
		return box.Count == count && slices.EqualFunc(box.Items, want, func(item protocol.InboxItem, want string) bool {
			return strings.HasPrefix(item.Label+"|"+item.Title+"|"+item.Note, want)
		})
	})
	return box.Items
}

func (a away) wantAnnounced(count int) {
	a.t.Helper()
	if news, err := a.Inbox().Announce(); err != nil || len(news) != count {
		a.t.Errorf("want %d announced: %+v, %v", count, news, err)
	}
}

func TestAWaitingRunHoldsUpNoOtherAndSurvivesARestart(t *testing.T) {
	a := newAway(t, modeltest.Call("clarify", `{"question":"Which week?"}`), modeltest.Say("Nothing to add."))
	a.runNotes()
	a.runNotes()
	a.wantAnnounced(2)
	a.comeBack()
	asked := a.awaitInbox(2, "Needs your answer|Notes|Which week?", "Done|Notes|Nothing to add.")[0]
	a.wantAnnounced(0)

	t.Log("seen or cleared, a question stays")
	testenv.Must(t, errors.Join(a.Inbox().SeeChat(asked.Chat), a.Inbox().Clear()))
	if err := a.Inbox().Dismiss(asked.ID); err == nil || !a.awaitInbox(1, "Needs your answer")[0].Seen {
		t.Errorf("dismissing it: %v", err)
	}

	t.Log("the next question is another item")
	a.model.Add(modeltest.Call("clarify", `{"question":"And which year?"}`), modeltest.Say("Summed up."))
	testenv.Must(t, a.Answer(asked.Chat, protocol.Answer{QuestionID: asked.Question.ID, Approved: true, Text: "52"}))
	next := a.awaitInbox(1, "Needs your answer|Notes|And which year?")[0]
	if _, err := a.Inbox().Find(asked.ID); !errors.Is(err, inbox.ErrNoItem) {
		t.Errorf("the answered one: %v", err)
	}
	a.wantAnnounced(1)
	testenv.Must(t, a.Answer(next.Chat, protocol.Answer{QuestionID: next.Question.ID}))
	a.awaitInbox(1, "Done|Notes|Summed up.")
	testenv.Must(t, a.DeleteChat(next.Chat))
	a.awaitInbox(0)
}

func TestFailuresMakeOneGrowingItemUntilItIsSeen(t *testing.T) {
	a := newAway(t, slices.Repeat([]modeltest.Reply{modeltest.Fail(400, "no such model")}, 4)...)
	a.runNotes()
	a.wantAnnounced(1)
	a.comeBack()
	a.runNotes()
	last := a.runNotes()
	a.wantAnnounced(0)
	if item := a.awaitInbox(1, "Failed 3 times|Notes|")[0]; item.Page != "chat/"+last.Chat || !strings.Contains(item.Note, "no such model") {
		t.Errorf("%+v", item)
	}
	testenv.Must(t, a.Inbox().SeeChat(last.Chat))
	a.awaitInbox(0, "Failed 3 times")
	a.runNotes()
	a.awaitInbox(1, "Failed|")
	a.wantAnnounced(1)
}

func TestAChatOfTheUsersOwnIsInTheInboxOnlyWhileItWaits(t *testing.T) {
	a := newAway(t, modeltest.Call("clarify", `{"question":"Which?"}`))
	a.send("tidy up")
	a.awaitInbox(1, "Needs your answer|tidy up|Which?")
	testenv.Must(t, a.Stop(a.chat))
	a.awaitInbox(0)
}

func TestAnExportNamesTheAutomationAndKeepsItsEventAsText(t *testing.T) {
	a := newAway(t, done)
	notes, err := a.Automations().Find("Notes")
	testenv.Must(t, err)
	_, err = a.Automations().Fire(notes.ID, automation.Firing{Event: "a\n```\n<img src=x>\n"})
	testenv.Must(t, err)
	exported, err := a.Chats().Export(a.awaitInbox(1, "Done")[0].Chat)
	if text := exported.Markdown; err != nil || !strings.Contains(text, "A run of the automation “Notes”.") || !strings.Contains(text, "````text\n[a\n```\n<img src=x>\n]\n````\n") {
		t.Errorf("%s, %v", text, err)
	}
}
