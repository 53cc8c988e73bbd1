package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// awaitRun follows a run of the service's until it ends or waits for an answer.
func (in invocation) awaitRun(e *engine.Engine, run protocol.AutomationRun) (_ protocol.AutomationRun, err error) {
	changes, stop := e.WatchAll()
	defer stop()
	if stdio.Capable(os.Stderr) {
		defer stdio.Progress("")
	}
	for {
		if run, err = e.Automations().Run(run.ID); err != nil || !run.State.Open() || run.State == protocol.RunWaiting {
			return run, err
		}
		if stdio.Capable(os.Stderr) {
			stdio.Progress("It is " + words.RunState(run) + "…")
		}
		select {
		case <-changes:
		case <-time.After(5 * time.Second):
			if !in.dir.HasService() {
				return run, errors.New("the service has quit; the run's history will say what became of it")
			}
		case <-in.ctx.Done():
			stdio.Note("The run goes on in the service.")
			return run, errInterrupted
		}
	}
}

// reportRun prints a run's answer and its receipt, as ask does.
func (in invocation) reportRun(e *engine.Engine, run protocol.AutomationRun) error {
	if run.State == protocol.RunWaiting {
		return fmt.Errorf("it waits in the inbox: %s\nAnswer it with `osagent inbox`", run.Note)
	}
	if run.Chat != "" {
		snapshot, err := e.Snapshot(in.ctx, run.Chat)
		if err != nil {
			return err
		}
		_ = e.Inbox().SeeChat(run.Chat) // or else it stays new there
		for _, entry := range snapshot.Entries {
			if reply, isReply := entry.Body.Value.(protocol.Reply); isReply && len(reply.Calls) == 0 {
				stdio.Say(reply.Text)
			} else if receipt, isReceipt := entry.Body.Value.(protocol.Receipt); isReceipt {
				stdio.Aside(here().Receipt(receipt, run.Run, words.Commands{Undo: "osagent undo --run " + run.Run, Redo: "osagent redo", Memory: "osagent memory"})...)
			}
		}
	}
	if run.State != protocol.AutomationState(protocol.Finished) {
		return fmt.Errorf("%s: %s", words.RunState(run), run.Note)
	}
	return nil
}
