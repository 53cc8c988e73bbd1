package cli

import (
	"errors"
	"slices"

	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[automationsCommand](awayGroup, "automations", "List the schedules, watchers and webhooks together.")
	completers["automations"] = withEngine(func(e *engine.Engine) (found []candidate) {
		automations, _ := e.Automations().List("") // there is then nothing to offer
		for _, automation := range automations {
			found = append(found, candidate{automation.Plan.Name, automation.Trigger})
		}
		return found
	})
}

type automationsCommand struct{ listing }

func (c automationsCommand) Run(in invocation) error {
	return listAutomations(in, c.listing, "", "There are none yet. `osagent schedule add`, `watch add` and `webhook add` make them.")
}

func listAutomations(in invocation, how listing, kind, empty string) error {
	return list(in, how, func(e *engine.Engine) ([]protocol.Automation, error) { return e.Automations().List(kind) }, func(found []protocol.Automation) []styled.Line {
		if len(found) == 0 {
			return styled.Faint.Lines(empty)
		}
		lines := fitted(words.Automations(found))
		if !in.dir.HasService() {
			lines = append(lines, styled.Faint.Line(words.NoService))
		}
		return lines
	})
}

// managing is the subcommands that every kind of automation has.
type managing struct {
	Show   showAutomationCommand   `cmd:"" help:"Show one, with its history."`
	Run    runAutomationCommand    `cmd:"" help:"Run one now, and print its answer."`
	Pause  pauseAutomationCommand  `cmd:"" help:"Keep one from being set off."`
	Resume resumeAutomationCommand `cmd:"" help:"Let it be set off again."`
	Remove removeAutomationCommand `cmd:"" help:"Remove one with its history, and stop its runs."`
}

type (
	oneAutomation struct {
		Name string `arg:"" complete:"automations" help:"Its name."`
	}
	showAutomationCommand struct {
		oneAutomation
		Runs int `default:"10" placeholder:"N" help:"How many runs to list. The default is 10."`
		listing
	}
	runAutomationCommand    struct{ oneAutomation }
	pauseAutomationCommand  struct{ oneAutomation }
	resumeAutomationCommand struct{ oneAutomation }
	removeAutomationCommand struct{ oneAutomation }
)

func (c showAutomationCommand) Run(in invocation) error {
	type shown struct {
		protocol.Automation
		Runs []protocol.AutomationRun `json:"runs"`
	}
	return list(in, c.listing, func(e *engine.Engine) (found shown, err error) {
		if found.Automation, err = e.Automations().Find(c.Name); err == nil {
			found.Runs, err = e.Automations().History(found.ID, max(c.Runs, 0))
		}
		return found, err
	}, func(found shown) []styled.Line {
		return slices.Concat(fitted(words.Automation(found.Automation)), []styled.Line{{}}, fitted(words.AutomationRuns(found.Runs)))
	})
}

func (c pauseAutomationCommand) Run(in invocation) error {
	return in.act("Paused.", func(e *engine.Engine) error { return e.Automations().Pause(c.Name, true) })
}

func (c resumeAutomationCommand) Run(in invocation) error {
	return in.act("Resumed.", func(e *engine.Engine) error { return e.Automations().Pause(c.Name, false) })
}

func (c removeAutomationCommand) Run(in invocation) error {
	return in.act("Removed. The chats of its runs are in the archive.", func(e *engine.Engine) error { return e.Automations().Remove(c.Name) })
}

func (c runAutomationCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		if _, err := e.Automations().Find(c.Name); err != nil {
			return err
		} else if !in.dir.HasService() {
			return errors.New("the service runs automations, and it is off; open OSagent, or run `osagent serve`")
		}
		run, err := e.Automations().RunNow(c.Name)
		if err == nil {
			run, err = in.awaitRun(e, run)
		}
		if err != nil {
			return err
		}
		return in.reportRun(e, run)
	})
}
