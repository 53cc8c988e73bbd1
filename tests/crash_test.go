package tests

import (
	"os"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// busyAsk starts a run that has finished one step and is stuck in the next. It
// returns every process below it.
func busyAsk(w *world, flags ...string) (*process, []testenv.Process) {
	sleep := testenv.UniqueSleep()
	w.model.Add(modeltest.Bash("echo finished-step"), modeltest.Bash("setsid "+sleep+" & timeout 400 "+sleep))
	ask := w.osagent(append(flags, "ask", "work")...).start()
	testenv.Eventually(w.t, "both sleeps run", func() bool { return len(testenv.Find(w.t, sleep)) == 3 })
	return ask, testenv.Descendants(w.t, ask.Process.Pid)
}

func TestKillMidRunLosesNoStepAndLeavesNoChild(t *testing.T) {
	for name, flags := range map[string][]string{"sandboxed": nil, "unconfined": {"--no-sandbox", "--policy", "all"}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			ask, children := busyAsk(w, flags...)
			service := w.serve()
			if chat := service.chats()[0]; chat.State != protocol.Running {
				t.Fatalf("a live run in another process shows as %s", chat.State)
			}
			w.osagent("ask", "--continue", "me too").want(1, "", "another OSagent process")
			testenv.Must(t, ask.Process.Kill())
			ask.wait()
			testenv.WaitGone(t, children...)

			chat := service.chats()[0]
			log := service.log(chat.ID)
			results, ends := recordsOf[protocol.ToolResult](log), recordsOf[protocol.RunEnded](log)
			if chat.State != protocol.Idle || len(ends) != 1 || ends[0].Status != protocol.Interrupted {
				t.Errorf("state = %s, ends = %+v", chat.State, ends)
			}
			if len(results) != 2 || results[0].Content != "[OK]\nfinished-step" || !strings.Contains(results[1].Content, "may have done some") {
				t.Errorf("results = %+v", results)
			}
			w.model.Add(modeltest.Say("back"))
			w.osagent("ask", "--continue", "go on").want(0, "back\n", "")
			if !strings.Contains(w.model.LastRequest().Raw, "finished-step") {
				t.Error("the model was not sent the finished step")
			}
		})
	}
}

func TestKillMidReplyShowsAsInterrupted(t *testing.T) {
	w := newWorld(t, modeltest.Bash("echo finished-step"), modeltest.Hang("I was say"))
	first := w.serve()
	chat := first.startChat("go")
	testenv.Eventually(t, "the reply has begun", func() bool { return len(w.model.Requests()) == 2 })
	children := testenv.Descendants(t, first.Process.Pid)
	testenv.Must(t, first.Process.Kill())
	first.wait()
	testenv.WaitGone(t, children...)
	log := w.serve().log(chat)
	if ends := recordsOf[protocol.RunEnded](log); len(recordsOf[protocol.ToolResult](log)) != 1 || len(ends) != 1 || ends[0].Status != protocol.Interrupted {
		t.Errorf("log = %+v", log)
	}
}

func TestInterruptStopsTheRun(t *testing.T) {
	w := newWorld(t)
	ask, children := busyAsk(w)
	testenv.Must(t, ask.Process.Signal(os.Interrupt))
	ask.want(130, "", "stopped")
	testenv.WaitGone(t, children...)
	service := w.serve()
	if ends := recordsOf[protocol.RunEnded](service.log(service.chats()[0].ID)); len(ends) != 1 || ends[0].Status != protocol.Stopped {
		t.Errorf("ends = %+v", ends)
	}
}
