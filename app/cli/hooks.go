package cli

import (
	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[hooksCommand](extendGroup, "hooks", "List, add and try the commands that guard calls or observe events.")
}

type hooksCommand struct {
	List    listHooksCommand   `cmd:"" default:"withargs" help:"List them, with their problems."`
	Add     addHookCommand     `cmd:"" help:"Add one, after the others of its event."`
	Try     tryHooksCommand    `cmd:"" help:"See what the hooks make of a call, without making it."`
	Enable  enableHookCommand  `cmd:"" help:"Switch one on."`
	Disable disableHookCommand `cmd:"" help:"Switch one off."`
	Remove  removeHookCommand  `cmd:"" help:"Remove one."`
}

type (
	listHooksCommand struct{ listing }
	addHookCommand   struct {
		Event   string   `arg:"" help:"preToolUse, postToolUse, onSessionStart, onSessionEnd, onTurnStart, onTurnEnd, onPreModel, onPostModel or onCompaction."`
		Command string   `arg:"" help:"A command for the shell, which reads the event as JSON."`
		Tools   []string `placeholder:"NAME" help:"Only calls to these tools. * stands for any text."`
		Timeout int      `placeholder:"SECONDS" help:"When to kill it, instead of after 10."`
		Observe bool     `help:"Let calls neither wait for it nor be blocked by it."`
	}
	tryHooksCommand struct{ typedCall }
	numberedHook    struct {
		Number int `arg:"" help:"Its number in the list."`
	}
	enableHookCommand  numberedHook
	disableHookCommand numberedHook
	removeHookCommand  numberedHook
)

func (c listHooksCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Hook, error) { return e.Hooks().List() }, words.Hooks)
}

func (c addHookCommand) Run(in invocation) error {
	return in.act("Added. It runs outside the sandbox, from the next message on.", func(e *engine.Engine) error {
		return e.Hooks().Add(protocol.NewHook{Event: c.Event, Command: c.Command, Tools: c.Tools, TimeoutSeconds: c.Timeout, Observe: c.Observe})
	})
}

func (c tryHooksCommand) Run(in invocation) error {
	if err := c.check(); err != nil {
		return err
	}
	arguments, err := engine.HookBook{Dir: in.dir}.Try(in.ctx, string(here()), c.Tool, c.Arguments)
	if err == nil {
		stdio.Note("The hooks let it through, with these arguments:")
		stdio.Say(string(arguments))
	}
	return interruptedOr(in, err)
}

func (c enableHookCommand) Run(in invocation) error {
	return in.act("It is on.", func(e *engine.Engine) error { return e.Hooks().Enable(c.Number, true) })
}

func (c disableHookCommand) Run(in invocation) error {
	return in.act("It is off.", func(e *engine.Engine) error { return e.Hooks().Enable(c.Number, false) })
}

func (c removeHookCommand) Run(in invocation) error {
	return list(in, listing{}, func(e *engine.Engine) (protocol.Hook, error) { return e.Hooks().Remove(c.Number) }, func(hook protocol.Hook) []styled.Line {
		return styled.Plain.Lines("Removed the " + hook.Event + " hook: " + hook.Command)
	})
}
