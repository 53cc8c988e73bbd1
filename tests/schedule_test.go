package tests

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// The schedules fire on each whole second. OSAGENT_KILLS sets how often the service is killed near one.
func TestKillsAroundFiringTimeLeaveOneRunForEachOccurrence(t *testing.T) {
	t.Parallel()
	kills, _ := strconv.Atoi(cmp.Or(os.Getenv("OSAGENT_KILLS"), "5"))
	names, hung := []string{"a", "b", "c"}, make(chan struct{})
	// The first reply never comes, so at least one run is interrupted.
	w := newWorld(t, func(s *modeltest.Stream) { close(hung); <-s.Gone })
	w.model.Add(slices.Repeat([]modeltest.Reply{modeltest.Say("ok")}, 10_000)...)
	for _, name := range names {
		w.osagent("schedule", "add", name, "every second", "Say ok.", "--scratch", "--overlap", "parallel", "--missed", "catch-up").output()
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range kills {
		s := w.serve()
		<-hung
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + time.Duration(random.IntN(45_000)-5000)*time.Microsecond)))
		testenv.Must(t, s.Process.Kill())
		s.wait()
	}

	s, states := w.serve(), map[protocol.AutomationState]int{}
	var chats []string
	cutoff := time.Now() // the schedules go on firing, so there may never be a moment with no open run
	for _, name := range names {
		var runs []protocol.AutomationRun
		testenv.Eventually(t, "its runs have ended", func() bool {
			runs, _ = call[[]protocol.AutomationRun](s, "GET", "/api/automations/"+name+"/runs?limit=500", "")
			runs = slices.DeleteFunc(runs, func(run protocol.AutomationRun) bool { return run.Due.After(cutoff) })
			return !slices.ContainsFunc(runs, func(run protocol.AutomationRun) bool { return run.State.Open() })
		})
		if len(runs) < kills-1 {
			t.Errorf("%s has only %+v", name, runs)
		}
		for i, run := range runs {
			if i > 0 && runs[i-1].Due.Sub(run.Due) != time.Second || run.State != "finished" && run.State != "interrupted" {
				t.Fatalf("%s: line %d of %+v", name, i, runs)
			}
			log := s.log(run.Chat)
			if ends := recordsOf[protocol.RunEnded](log); len(ends) != 1 || string(ends[0].Status) != string(run.State) || len(recordsOf[protocol.UserMessage](log)) != 1 {
				t.Errorf("%+v has the log %+v", run, log)
			}
			states[run.State]++
			chats = append(chats, run.Chat)
		}
	}
	requests := w.model.Requests()
	for _, chat := range chats {
		asked := slices.DeleteFunc(slices.Clone(requests), func(request modeltest.Request) bool { return !strings.Contains(request.Raw, chat) })
		if len(asked) > 1 {
			t.Errorf("the model was asked %d times for %s", len(asked), chat)
		}
	}
	if !slices.ContainsFunc(chats, func(chat string) bool { return strings.Contains(requests[0].Raw, chat) }) || states["interrupted"] == 0 {
		t.Errorf("the first request belongs to no interrupted run: %v", states)
	}
	t.Log(states)
}

// BenchmarkIdleService reports the service's CPU time while nothing is due.
func BenchmarkIdleService(b *testing.B) {
	for _, schedules := range []int{0, 1000} {
		b.Run(fmt.Sprint(schedules, " schedules"), func(b *testing.B) {
			s := newWorld(b).serve()
			for i := range schedules {
				plan := fmt.Sprintf(`{"name":"job %d","prompt":"Work.","schedule":{"when":"%d 4 29 2 *"}}`, i, i%60)
				if _, status := call[protocol.Automation](s, "POST", "/api/automations", plan); status != 200 {
					b.Fatal(status)
				}
			}
			time.Sleep(5 * time.Second)
			used := func() (total time.Duration) {
				threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", s.Process.Pid))
				for _, thread := range threads {
					ran, _ := strconv.Atoi(strings.Fields(testenv.Read(b, fmt.Sprintf("/proc/%d/task/%s/schedstat", s.Process.Pid, thread.Name())))[0])
					total += time.Duration(ran)
				}
				return total
			}
			before := used()
			for b.Loop() {
				time.Sleep(time.Minute)
			}
			b.ReportMetric((used()-before).Seconds()*1000/float64(b.N), "CPU-ms/minute")
		})
	}
}
