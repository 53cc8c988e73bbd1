package gateway_test

import (
	"fmt"
	"reflect"
	"testing"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// onlyGrows checks that each request began with all of the one before.
func (w *world) onlyGrows() {
	w.Helper()
	requests := w.model.Requests()
	for i := 1; i < len(requests); i++ {
		if before, now := requests[i-1].Messages, requests[i].Messages; len(now) <= len(before) || !reflect.DeepEqual(before, now[:len(before)]) {
			w.Errorf("request %d does not extend the one before:\n%s\n%s", i+1, requests[i-1].Raw, requests[i].Raw)
		}
	}
}

func (c chat) queue(texts ...string) {
	c.Helper()
	for _, text := range texts {
		if !c.send(protocol.Message{Text: text}).Queued {
			c.Fatalf("%q was not queued", text)
		}
	}
}

func (c chat) wantLog(want string) {
	c.Helper()
	if got := kinds(c.settled()); got != want {
		c.Errorf("log: %s\nwant: %s", got, want)
	}
}

func TestAMessageJoinsTheRunAtItsNextStep(t *testing.T) {
	release := make(chan struct{})
	w := newWorld(t, held(release, write("a.txt")), write("../attached.txt"), held(release, ok), ok, ok)
	c := w.newChat(w.work)
	next := socket[protocol.Event](w, "?chat="+c.id)
	run := c.send(protocol.Message{Text: "go"}).Run
	w.awaitRequests(1)
	c.queue("never mind")
	if withdrawn := call[[]protocol.Message](w, "DELETE "+c.path+"/queue", ""); len(withdrawn) != 1 || withdrawn[0].Text != "never mind" {
		t.Errorf("withdrawn = %+v", withdrawn)
	}
	c.queue("one")
	testenv.Write(t, w.home+"/attached.txt", "")
	if started := c.send(protocol.Message{Text: "two", Attachments: []string{w.home + "/attached.txt"}}); started.Run != run || len(c.snapshot().Live.Queued) != 2 {
		t.Errorf("started = %+v", started)
	}
	w.refuses("POST "+c.path+"/messages", `{"text":" "}`, 400, "empty")
	until(w, next, func(event protocol.Event) bool {
		queue, _ := event.(protocol.Queue)
		return len(queue.Messages) == 2
	})
	release <- struct{}{}
	w.awaitRequests(3)
	c.queue("three")
	release <- struct{}{}
	c.wantLog("run_started user reply result user user reading reply result reply user reply receipt run_ended")
	if queued := c.snapshot().Live.Queued; len(queued) > 0 || len(call[[]protocol.Message](w, "DELETE "+c.path+"/queue", "")) > 0 {
		t.Errorf("still queued: %+v", queued)
	}
	c.talk("later")
	w.contains(w.model.LastRequest().Raw, "one", "two", "three", "!never mind", "!That was stopped")
	w.onlyGrows()
}

func TestTheQueueOutlastsAQuestionAndARestartAndTheLimitCountsOn(t *testing.T) {
	release := make(chan struct{})
	w := newWorld(t, held(release, write("a")), write("b"), held(release, write("c")), write("d"), ok)
	w.do("PATCH /api/settings", `{"agent.maxToolCalls":2}`)
	c := w.newChat(w.work)
	c.send(protocol.Message{Text: "go"})
	for i, text := range []string{"one", "two"} {
		w.awaitRequests(1 + 2*i)
		c.queue(text)
		release <- struct{}{}
	}
	question, _ := c.settled().Pending()
	w.stop()
	w.start()
	if queued := c.snapshot().Live.Queued; question.Kind != protocol.Limit || len(queued) != 1 {
		t.Fatalf("question %+v, queued %+v", question, queued)
	}
	w.do("POST "+c.path+"/answer", encoded(protocol.Answer{QuestionID: question.ID, Approved: true}))
	c.wantLog("run_started user reply result user reply result reply question answer result user reply result reply receipt run_ended")
	w.onlyGrows()
}

func TestARunThatEndsEarlyKeepsItsQueuedMessages(t *testing.T) {
	release := make(chan struct{})
	w := newWorld(t, held(release, modeltest.Fail(400, "no")), held(release, ok), ok)
	c := w.newChat("")
	c.send(protocol.Message{Text: "go"})
	w.awaitRequests(1)
	c.queue("one")
	release <- struct{}{}
	c.wantLog("run_started user user run_ended")
	c.send(protocol.Message{Text: "again"})
	w.awaitRequests(2)
	c.queue("two")
	w.do("POST "+c.path+"/stop", "")
	if c.send(protocol.Message{Text: "at once"}).Queued {
		t.Error("a message was queued for a run that is stopping")
	}
	c.wantLog("run_started user user run_ended run_started user user run_ended run_started user reply run_ended")
	w.onlyGrows()
}

func TestNoMessageIsLostAsARunEnds(t *testing.T) {
	const count = 40
	w := newWorld(t)
	c := w.newChat("")
	for i := range count {
		w.model.Add(ok)
		c.send(protocol.Message{Text: fmt.Sprint(i)})
		for range i % 8 { // so that messages land at every point of a run
			c.snapshot()
		}
	}
	log := c.settled()
	users := transcript.Records[protocol.UserMessage](log)
	for i, user := range users {
		if user.Text != fmt.Sprint(i) {
			t.Fatalf("message %d is %q", i, user.Text)
		}
	}
	if w.contains(kinds(log), "!user run_ended"); len(users) != count {
		t.Errorf("%d messages", len(users))
	}
}
