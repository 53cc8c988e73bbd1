package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// handClock moves only when it is set.
type handClock struct {
	now, wanted atomic.Pointer[time.Time]
	tick        chan time.Time
}

func (c *handClock) Now() time.Time { return *c.now.Load() }

func (c *handClock) Wake(at time.Time) <-chan time.Time {
	c.wanted.Store(&at)
	return c.tick
}

// set returns once the runner has done all that it does at that moment, since it takes a tick only between steps.
func (c *handClock) set(now time.Time) {
	c.now.Store(&now)
	c.tick <- now
	c.tick <- now
}

// scheduler is a service with one schedule.
type scheduler struct {
	*fixture
	clock *handClock
	zone  *time.Location
}

const wallTime = "2006-01-02 15:04"

func newScheduler(t *testing.T, now string, plan protocol.AutomationPlan, replies ...modeltest.Reply) scheduler {
	zone, err := time.LoadLocation(plan.Schedule.Zone)
	testenv.Must(t, err)
	s := scheduler{newFixture(t, "", replies...), &handClock{tick: make(chan time.Time)}, zone}
	s.fixture.clock, plan.Name, plan.Prompt, plan.Workspace, plan.Schedule.Zone = s.clock, "job", "Do the job.", s.work, zone.String()
	s.restartAt(now)
	_, err = s.Automations().Add(plan)
	testenv.Must(t, err)
	return s
}

func every(when string) protocol.AutomationPlan {
	return protocol.AutomationPlan{Schedule: &protocol.Schedule{When: when}}
}

func (s scheduler) moment(wall string) time.Time {
	moment, err := time.ParseInLocation(wallTime, wall, s.zone)
	testenv.Must(s.t, err)
	return moment
}

func (s scheduler) restartAt(wall string) {
	testenv.Must(s.t, s.Close())
	s.Engine = nil
	s.clock.now.Store(new(s.moment(wall)))
	s.restart()
	s.Serve(func(err error) { s.t.Error(err) })
	s.at(wall)
}

func (s scheduler) at(wall string) { s.clock.set(s.moment(wall)) }

func (s scheduler) runs() []protocol.AutomationRun {
	runs, err := s.Automations().History("job", 100)
	testenv.Must(s.t, err)
	slices.Reverse(runs)
	return runs
}

// history waits for these lines, each a due time and a state, the oldest first.
func (s scheduler) history(want ...string) {
	s.t.Helper()
	var got []string
	defer func() {
		if !slices.Equal(got, want) {
			s.t.Logf("history %q, want %q", got, want)
		}
	}()
	testenv.Eventually(s.t, "the history is right", func() bool {
		got = nil
		for _, run := range s.runs() {
			line := run.Due.In(s.zone).Format("02 15:04 ") + string(run.State)
			if run.Times > 1 {
				line += fmt.Sprint(" x", run.Times)
			}
			got = append(got, line)
		}
		return slices.Equal(got, want)
	})
}

func (s scheduler) asked(requests int) {
	s.t.Helper()
	testenv.Eventually(s.t, fmt.Sprint("the model has had ", requests, " requests"), func() bool { return len(s.model.Requests()) == requests })
}

func (s scheduler) logOf(run protocol.AutomationRun) transcript.Log {
	snapshot, err := s.Snapshot(s.t.Context(), run.Chat)
	testenv.Must(s.t, err)
	return snapshot.Entries
}

// held answers once release is closed.
func held(release <-chan struct{}) modeltest.Reply {
	return func(s *modeltest.Stream) {
		select {
		case <-release:
			done(s)
		case <-s.Gone:
		}
	}
}

func TestSchedulesRunOnceThroughBothClockChanges(t *testing.T) {
	for _, c := range []struct{ zone, when, from, want string }{
		{"America/New_York", "every day at 02:30", "2027-03-13 00:00", "13 02:30 -0500, 14 03:00 -0400, 15 02:30 -0400"},
		{"America/New_York", "every day at 01:30", "2027-11-06 00:00", "06 01:30 -0400, 07 01:30 -0400, 08 01:30 -0500"},
		{"Europe/Berlin", "every day at 02:30", "2027-03-27 00:00", "27 02:30 +0100, 28 03:00 +0200, 29 02:30 +0200"},
		{"Europe/Berlin", "30 * * * *", "2027-10-31 01:00", "31 01:30 +0200, 31 02:30 +0200, 31 03:30 +0100"},
		{"Europe/Berlin", "every hour", "2027-10-31 01:30", "31 02:30 +0200, 31 02:30 +0100, 31 03:30 +0100"},
		{"Australia/Lord_Howe", "every day at 02:15", "2027-10-02 00:00", "02 02:15 +1030, 03 02:30 +1100, 04 02:15 +1100"},
		{"Australia/Lord_Howe", "every day at 01:45", "2027-04-03 00:00", "03 01:45 +1100, 04 01:45 +1100, 05 01:45 +1030"},
		{"America/Santiago", "every day at 00:00", "2027-09-03 12:00", "04 00:00 -0400, 05 01:00 -0300, 06 00:00 -0300"},
		{"America/Santiago", "every day at 23:30", "2027-04-02 12:00", "02 23:30 -0300, 03 23:30 -0300, 04 23:30 -0400"},
	} {
		t.Run(c.zone+" "+c.from, func(t *testing.T) {
			plan := every(c.when)
			plan.Schedule.Zone = c.zone
			s := newScheduler(t, c.from, plan, done, done, done)
			var woken []string
			for count := 1; count <= 3; count++ {
				s.clock.set(s.clock.Now())
				next := *s.clock.wanted.Load()
				woken = append(woken, next.In(s.zone).Format("02 15:04 -0700"))
				if s.clock.set(next.Add(-time.Second)); len(s.runs()) != count-1 {
					t.Fatalf("it ran before %v", next)
				}
				s.clock.set(next)
				testenv.Eventually(t, "it has run", func() bool { runs := s.runs(); return len(runs) == count && runs[count-1].State == "finished" })
			}
			if got := strings.Join(woken, ", "); got != c.want {
				t.Errorf("it ran at %s, want %s", got, c.want)
			}
		})
	}
}

func TestMissedRunsFollowTheirPolicy(t *testing.T) {
	for missed, want := range map[protocol.Missed][]string{
		"":                     {"02 04:00 missed x2", "04 04:00 finished"},
		protocol.MissedSkip:    {"02 04:00 missed x3"},
		protocol.MissedCatchUp: {"02 04:00 finished", "03 04:00 finished", "04 04:00 finished"},
	} {
		for _, away := range []string{"asleep", "off"} {
			t.Run(string(missed)+" "+away, func(t *testing.T) {
				plan := every("daily at 04:00")
				plan.Schedule.Missed = missed
				s := newScheduler(t, "2027-02-01 12:00", plan, done, done, done, done)
				map[string]func(string){"asleep": s.at, "off": s.restartAt}[away]("2027-02-04 09:00")
				s.history(want...)
				if missed != protocol.MissedSkip && !strings.Contains(s.model.LastRequest().Last(), "late. It was due today at 04:00") {
					t.Errorf("the model was sent %s", s.model.LastRequest().Last())
				}
				s.restartAt("2027-02-05 04:01")
				s.history(append(slices.Clone(want), "05 04:00 finished")...)
			})
		}
	}
}

func TestCatchingUpMakesOnlyTheLatest25(t *testing.T) {
	plan := every("0 * * * *")
	plan.Schedule.Missed = protocol.MissedCatchUp
	s := newScheduler(t, "2027-02-01 00:30", plan, slices.Repeat([]modeltest.Reply{done}, 25)...)
	s.at("2027-02-03 00:30")
	want := []string{"01 01:00 missed x23"}
	for hour := range 25 {
		want = append(want, s.moment("2027-02-02 00:00").Add(time.Duration(hour)*time.Hour).Format("02 15:04 finished"))
	}
	s.history(want...)
}

func TestARestartOrAClockSetBackRunsNothingEarlyOrTwice(t *testing.T) {
	plan := every("0 21 * * *")
	plan.Schedule.Zone = "America/Sao_Paulo"
	s := newScheduler(t, "2027-02-01 09:00", plan, done)
	s.restartAt("2027-02-01 17:12")
	s.at("2027-02-01 20:59")
	s.history()
	s.at("2027-02-01 21:00")
	s.history("01 21:00 finished")
	s.restartAt("2027-02-01 20:00")
	s.at("2027-02-01 21:00")
	s.history("01 21:00 finished")
}

func TestOverlapFollowsItsPolicy(t *testing.T) {
	for _, c := range []struct {
		overlap       protocol.Overlap
		during, after string
	}{
		{"", "running skipped", "finished skipped"},
		{protocol.OverlapQueue, "running queued", "finished finished"},
		{protocol.OverlapCancel, "stopped finished", "stopped finished"},
		{protocol.OverlapParallel, "running finished", "finished finished"},
	} {
		t.Run(string(c.overlap), func(t *testing.T) {
			plan, release := every("every 5 minutes"), make(chan struct{})
			plan.Overlap = c.overlap
			s := newScheduler(t, "2027-02-01 09:00", plan, held(release), done)
			states := func(both string) {
				first, second, _ := strings.Cut(both, " ")
				s.history("01 09:05 "+first, "01 09:10 "+second)
			}
			s.at("2027-02-01 09:05")
			s.asked(1)
			s.at("2027-02-01 09:10")
			states(c.during)
			close(release)
			states(c.after)
		})
	}
}

func TestAFailedRunIsTriedAgainLaterAndLaterAndThenLeft(t *testing.T) {
	refuse := modeltest.Fail(400, `{"error":{"message":"no"}}`)
	s := newScheduler(t, "2027-02-01 08:00", every("daily at 9"), refuse, refuse, refuse, done)
	const failed, queued = "01 09:00 failed", "01 09:00 queued"
	s.at("2027-02-01 09:00")
	s.history(failed, queued)
	s.restartAt("2027-02-01 09:01")
	s.history(failed, failed, queued)
	if s.at("2027-02-01 09:02"); !s.clock.wanted.Load().Equal(s.moment("2027-02-01 09:03")) {
		t.Errorf("it would wake at %v", s.clock.wanted.Load())
	}
	s.at("2027-02-01 09:03")
	s.history(failed, failed, failed)
	s.at("2027-02-02 09:00")
	s.history(failed, failed, failed, "02 09:00 finished")
}

func TestARunThatMayHaveSentSomethingIsNotTriedAgain(t *testing.T) {
	plan := every("daily at 9")
	plan.Grants = []protocol.Permission{{Kind: protocol.Network}}
	s := newScheduler(t, "2027-02-01 08:00", plan, modeltest.Call("bash", `{"command":"touch sent","needs":["network"]}`), modeltest.Fail(400, `{}`))
	s.at("2027-02-01 09:00")
	s.history("01 09:00 failed")
	s.want("sent", "")
}

func TestARunIsStoppedAtItsLimit(t *testing.T) {
	plan := every("daily at 9")
	plan.MaxMinutes = 10
	s := newScheduler(t, "2027-02-01 08:00", plan, modeltest.Hang("Working"))
	s.at("2027-02-01 09:00")
	s.asked(1)
	s.at("2027-02-01 09:09")
	s.history("01 09:00 running")
	s.at("2027-02-01 09:10")
	if s.history("01 09:00 stopped"); s.runs()[0].Note != "It reached its limit of 10 minutes." {
		t.Errorf("runs = %+v", s.runs())
	}
}

func TestAWaitingOrInterruptedRunHoldsUpNoOther(t *testing.T) {
	online := modeltest.Call("bash", `{"command":"echo x >> log","needs":["network"]}`)
	s := newScheduler(t, "2027-02-01 09:00", every("hourly"), online, modeltest.Hang("Working"), done, done, online, done)
	s.at("2027-02-01 10:00")
	s.history("01 10:00 waiting")
	s.at("2027-02-01 11:00")
	s.asked(2)
	s.restartAt("2027-02-01 11:01")
	s.history("01 10:00 waiting", "01 11:00 interrupted")
	s.at("2027-02-01 12:00")
	s.history("01 10:00 waiting", "01 11:00 interrupted", "01 12:00 finished")

	// "Always" holds for the automation's later runs, and for no other chat.
	question, _ := s.logOf(s.runs()[0]).Pending()
	testenv.Must(t, s.Answer(s.runs()[0].Chat, protocol.Answer{QuestionID: question.ID, Approved: true, Scope: protocol.Always}))
	s.history("01 10:00 finished", "01 11:00 interrupted", "01 12:00 finished")
	s.at("2027-02-01 13:00")
	s.history("01 10:00 finished", "01 11:00 interrupted", "01 12:00 finished", "01 13:00 finished")
	s.play(no, online, done)
	s.want("log", "x\nx\n")
}

func TestAPausedScheduleMakesNothingUpButCanBeRun(t *testing.T) {
	s := newScheduler(t, "2027-02-01 08:00", every("daily at 9"), modeltest.Bash("echo hi > made"), done, done)
	testenv.Must(t, s.Automations().Pause("job", true))
	s.at("2027-02-03 12:00")
	_, err := s.Automations().RunNow("JOB")
	testenv.Must(t, err)
	s.history("03 12:00 finished")
	s.chat = s.runs()[0].Chat
	s.want("made", "hi\n")
	s.undo(protocol.Selection{})
	s.want("made", "-")

	testenv.Must(t, s.Automations().Pause("job", false))
	s.at("2027-02-04 08:59")
	s.history("03 12:00 finished")
	s.at("2027-02-04 09:00")
	s.history("03 12:00 finished", "04 09:00 finished")
}

func TestAHeartbeatWithNothingToSayIsUneventful(t *testing.T) {
	plan := every("hourly")
	plan.Schedule.Heartbeat = true
	s := newScheduler(t, "2027-02-01 09:00", plan, modeltest.Say("Nothing new."), modeltest.Say("The disk is full."))
	s.at("2027-02-01 10:00")
	s.history("01 10:00 finished")
	s.at("2027-02-01 11:00")
	s.history("01 10:00 finished", "01 11:00 finished")
	if runs := s.runs(); !runs[0].Uneventful || runs[1].Uneventful || runs[1].Note != "The disk is full." {
		t.Errorf("runs = %+v", runs)
	}
	s.chat = s.runs()[0].Chat
	s.model.Add(done)
	_, err := s.Send(s.chat, protocol.Message{Text: "Look again.", Replaces: 2})
	testenv.Must(t, err)
	if await[protocol.RunEnded](s.fixture); !strings.Contains(s.model.LastRequest().Last(), "Look again.\n[If nothing needs") {
		t.Errorf("sent again as %s", s.model.LastRequest().Last())
	}
}

func TestRemovingAnAutomationStopsItsRun(t *testing.T) {
	s := newScheduler(t, "2027-02-01 08:00", every("at 9"), modeltest.Hang("Working"))
	s.at("2027-02-01 09:00")
	s.asked(1)
	s.chat = s.runs()[0].Chat
	testenv.Must(t, s.Automations().Remove("job"))
	if end := await[protocol.RunEnded](s.fixture); end.Status != protocol.Stopped || !strings.Contains(end.Error, "removed") {
		t.Errorf("end = %+v", end)
	}
}
