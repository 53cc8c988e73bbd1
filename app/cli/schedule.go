package cli

import (
	"cmp"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[scheduleCommand](awayGroup, "schedule", "Run a prompt at set times.")
}

type scheduleCommand struct {
	List listSchedulesCommand `cmd:"" default:"withargs" help:"List the schedules."`
	Add  addScheduleCommand   `cmd:"" help:"Make one. It works in the current folder."`
	Edit editScheduleCommand  `cmd:"" help:"Change one."`
	managing
}

type (
	listSchedulesCommand struct{ listing }
	scheduleFlags        struct {
		Zone      string `placeholder:"NAME" help:"An IANA time zone, such as Europe/Paris. The default is this computer's."`
		Missed    string `placeholder:"P" help:"For times that passed while OSagent was off: skip, once (the default) or catch-up."`
		Heartbeat *bool  `negatable:"" help:"Announce a run only if it finds something to report."`
		overlapFlag
	}
	addScheduleCommand struct {
		Name   string `arg:"" help:"What to call it."`
		When   string `arg:"" help:"Such as \"every Friday at 17:00\", \"every 30 minutes\", \"tomorrow at 9\" or a cron line."`
		Prompt string `arg:"" help:"What to do."`
		scheduleFlags
		planFlags
	}
	editScheduleCommand struct {
		editing
		When string `help:"Give it other times."`
		scheduleFlags
	}
)

func (c listSchedulesCommand) Run(in invocation) error {
	return listAutomations(in, c.listing, protocol.ScheduleOrigin, "There are no schedules yet. `osagent schedule add NAME WHEN PROMPT` makes one.")
}

func (f scheduleFlags) schedule(plan *protocol.AutomationPlan, when string) {
	schedule := plan.Schedule
	schedule.When, schedule.Zone, schedule.Missed = cmp.Or(when, schedule.When), cmp.Or(f.Zone, schedule.Zone), cmp.Or(protocol.Missed(f.Missed), schedule.Missed)
	schedule.Heartbeat = *cmp.Or(f.Heartbeat, &schedule.Heartbeat)
	f.apply(plan)
}

func (c addScheduleCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		plan := protocol.AutomationPlan{Name: c.Name, Prompt: c.Prompt, Schedule: &protocol.Schedule{}}
		folder, err := currentFolder()
		if err == nil && c.Workspace == "" && !c.Scratch {
			plan.Workspace, err = e.Workspace(folder)
		}
		if err != nil {
			return err
		}
		c.schedule(&plan, c.When)
		saved, err := c.add(in, e, plan)
		if err != nil {
			return err
		}
		return c.showSaved(in, saved)
	})
}

func (c editScheduleCommand) Run(in invocation) error {
	return c.edit(in, protocol.ScheduleOrigin, func(plan *protocol.AutomationPlan) { c.schedule(plan, c.When) })
}
