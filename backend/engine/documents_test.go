package engine_test

import (
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (f *fixture) attach(text, name, content string) {
	testenv.Write(f.t, f.inHome(name), content)
	_, err := f.Submit(f.chat, protocol.Message{Text: text, Attachments: []string{f.inHome(name)}})
	testenv.Must(f.t, err)
}

func TestAnAttachmentIsReadOnceAndLaterRequestsOnlyAppend(t *testing.T) {
	started, release := make(chan struct{}), make(chan struct{})
	f := newFixture(t, `"agent": {}`, func(s *modeltest.Stream) {
		close(started)
		<-release
		modeltest.Bash("true")(s)
	}, modeltest.Say("ok"), modeltest.Say("ok"))
	f.attach("When?", "a.md", "Pay by Friday")
	<-started
	f.attach("And this?", "b.html", "<h1>Pay by Monday</h1>")
	close(release)
	await[protocol.RunEnded](f)
	testenv.Write(t, f.inHome("a.md"), "Changed since")
	f.restart()
	f.send("Thanks")
	await[protocol.RunEnded](f)

	requests := f.model.Requests()
	if !strings.Contains(requests[0].Last(), "Pay by Friday") || !strings.Contains(requests[1].Last(), "# Pay by Monday") || len(all[protocol.Reading](f)) != 2 {
		t.Errorf("sent %q, then %q", requests[0].Last(), requests[1].Last())
	}
	for _, earlier := range requests[:2] {
		if at := len(earlier.Messages) - 1; *requests[2].Messages[at].Content != earlier.Last() {
			t.Errorf("message %d became %q", at, *requests[2].Messages[at].Content)
		}
	}
}

func TestAStoppedSummaryKeepsItsNotes(t *testing.T) {
	f := newFixture(t, `"agent": {"contextWindowSize": 4096}`, modeltest.Say("Early notes."), modeltest.Hang(""), modeltest.Say("ok"))
	f.attach("Summarise this", "long.txt", strings.Repeat("Nothing happened on that day either.\n", 2000))
	testenv.Eventually(t, "the second part", func() bool { return len(f.model.Requests()) == 2 })
	f.until(func(event protocol.Event) bool {
		snapshot, _ := event.(protocol.Snapshot)
		if !strings.Contains(snapshot.Live.Activity, "part 2 of") {
			t.Errorf("the progress is %q", snapshot.Live.Activity)
		}
		return true
	})
	testenv.Must(t, f.Stop(f.chat))
	if ended, notice := await[protocol.RunEnded](f), latest[protocol.Notice](f); ended.Status != protocol.Stopped || !strings.Contains(notice.Text, "was not read, since the reading was stopped") {
		t.Errorf("it ended as %s, with %q", ended.Status, notice.Text)
	}
	f.send("What so far?")
	await[protocol.RunEnded](f)
	if sent := f.model.LastRequest().Raw; !strings.Contains(sent, "Early notes.") || strings.Contains(sent, "Nothing happened") {
		t.Errorf("sent %s", sent)
	}
}
