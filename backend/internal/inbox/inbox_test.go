package inbox_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/automation"
	"osagent/backend/internal/inbox"
	"osagent/backend/internal/store"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

type world struct {
	t testing.TB
	inbox.Box
	book automation.Book
	now  time.Time
}

func newWorld(t testing.TB) *world {
	s, err := store.InMemory()
	testenv.Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	same := func(text string) (string, error) { return text, nil }
	return &world{t, inbox.Box{DB: s.DB(), Changed: func() {}}, automation.Book{
		DB: s.DB(), Clock: automation.SystemClock{}, Folder: same, Agent: same, Ended: inbox.Record, Changed: func() {},
	}, time.Now()}
}

func (w *world) add(name string) protocol.Automation {
	of, err := w.book.Add(protocol.AutomationPlan{Name: name, Prompt: "go", Schedule: &protocol.Schedule{When: "every 30 days"}})
	testenv.Must(w.t, err)
	return of
}

func (w *world) end(of protocol.Automation, run protocol.AutomationRun) {
	w.now = w.now.Add(time.Minute)
	run.Ended, run.Times = w.now, max(run.Times, 1)
	testenv.Must(w.t, w.DB.Transaction(func(tx *gorm.DB) error { return inbox.Record(tx, of, run) }))
}

func (w *world) want(announced int, want ...string) []protocol.InboxItem {
	w.t.Helper()
	box, err := w.List()
	news, announcing := w.Announce()
	testenv.Must(w.t, errors.Join(err, announcing))
	var got []string
	for _, item := range box.Items {
		got = append(got, item.Label+"|"+item.Note)
	}
	if !slices.Equal(got, want) || len(news) != announced {
		w.t.Fatalf("%q with %d announced, want %q with %d", got, len(news), want, announced)
	}
	return box.Items
}

func TestWhatIsWorthAnItem(t *testing.T) {
	w := newWorld(t)
	of := w.add("Notes")
	quiet := of
	quiet.Plan.Quiet = true
	w.end(quiet, protocol.AutomationRun{State: "finished"})
	for _, run := range []protocol.AutomationRun{
		{State: "finished", Uneventful: true}, {State: "failed", Retried: true}, {State: "skipped"}, {State: "stopped"},
		{State: "stopped", Note: "A later run took its place."},
	} {
		w.end(of, run)
	}
	w.want(0)
	w.end(of, protocol.AutomationRun{State: "finished", Note: "ok", Chat: "deleted"})
	for _, run := range []protocol.AutomationRun{
		{State: "partial"}, {State: "failed"}, {State: "interrupted"}, {State: "stopped", Note: "limit"}, {State: "missed", Times: 2}, {State: "missed", Times: 5},
	} {
		w.end(quiet, run)
	}
	items := w.want(6, "Missed 5 times|", "Stopped|limit", "Interrupted|", "Failed|", "Partly done|", "Done|ok")
	if items[5].Page != "automations/"+of.ID {
		t.Errorf("%+v", items[5])
	}
	testenv.Must(t, w.book.Remove(of.ID))
	w.want(0)
}

func TestAFailureIsToldOfWhenItsRetryIsDropped(t *testing.T) {
	w := newWorld(t)
	of := w.add("Notes")
	const run = `INSERT INTO automation_runs (automation_id, due_ms, start_ms, ended_ms, cause, event, reason, attempt, retried, times, state, note, halt,
		chat_id, run_id, begun, changed, uneventful) VALUES (?, 1, 1, 1, '', '', 'retry', ?, ?, 1, ?, ?, '', '', '', 0, 0, 0)`
	testenv.Must(t, errors.Join(w.DB.Exec(run, of.ID, 1, 1, "failed", "no model").Error, w.DB.Exec(run, of.ID, 2, 0, "queued", "").Error))
	testenv.Must(t, w.book.Pause(of.ID, true))
	w.want(1, "Failed|no model")
}

func TestTheSameTroubleIsAnnouncedAgainOnlyAfterAGap(t *testing.T) {
	w := newWorld(t)
	of := w.add("Notes")
	w.end(of, protocol.AutomationRun{State: "failed"})
	w.want(1, "Failed|")
	for range 1000 {
		w.end(of, protocol.AutomationRun{State: "failed"})
	}
	w.want(0, "Failed 1001 times|")
	w.now = w.now.Add(23 * time.Hour)
	w.end(of, protocol.AutomationRun{State: "failed", Note: "latest"})
	w.want(1, "Failed 1002 times|latest")
}

func TestAProblemIsThereOnceForAsLongAsItLasts(t *testing.T) {
	w := newWorld(t)
	of := w.add("Downloads")
	set := func(problem string) { testenv.Must(t, w.book.SetProblem(of.ID, problem)) }
	set("the folder is gone")
	w.want(1, "Not working|the folder is gone")
	set("the folder cannot be read")
	testenv.Must(t, w.Dismiss(w.want(0, "Not working|the folder cannot be read")[0].ID))
	w.want(0)
	set("")
	w.want(0)
	set("gone again")
	w.want(1, "Not working|gone again")
	testenv.Must(t, w.book.Pause(of.ID, true))
	w.want(0)
}

func fill(w *world) {
	w.end(w.add("Backup"), protocol.AutomationRun{State: "failed"})
	for i := range 11 {
		of := w.add(fmt.Sprint("Notes ", i))
		for range 22 {
			w.end(of, protocol.AutomationRun{State: "finished"})
		}
	}
}

func TestAnswersNeitherPileUpNorCrowdOutTrouble(t *testing.T) {
	w := newWorld(t)
	fill(w)
	box, err := w.List()
	testenv.Must(t, err)
	if count, _ := w.Count(); count != 200 || len(box.Items) != 200 || box.Items[19].Title != "Notes 10" || box.Items[20].Title != "Notes 9" || box.Items[199].Title != "Backup" {
		t.Errorf("%d items: %+v", len(box.Items), box.Items)
	}
}

func BenchmarkAFullInbox(b *testing.B) {
	w := newWorld(b)
	fill(w)
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			_, err := w.List()
			testenv.Must(b, err)
		}
	})
	b.Run("count", func(b *testing.B) {
		for b.Loop() {
			_, err := w.Count()
			testenv.Must(b, err)
		}
	})
}
