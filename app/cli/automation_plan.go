package cli

import (
	"cmp"
	"fmt"
	"slices"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// planFlags set what any automation has. Each leaves the plan as it is unless it is given.
type planFlags struct {
	Workspace    string   `type:"path" placeholder:"FOLDER" xor:"place" help:"Where its runs work, and so may change files."`
	Scratch      bool     `xor:"place" help:"Give each run a scratch folder instead."`
	AllowFolder  []string `type:"path" sep:"none" placeholder:"FOLDER" help:"Let it change this folder too, without asking."`
	AllowHost    []string `placeholder:"HOST" help:"Let it open any address on this host."`
	AllowNetwork bool     `help:"Let its commands use the network."`
	AllowTool    []string `placeholder:"TOOL" help:"Let it call this MCP or user tool."`
	Retries      *int     `placeholder:"N" help:"How often a failed run is tried again, from 0 to 5. The default is 2."`
	MaxMinutes   int      `placeholder:"N" help:"Stop a run that works for longer. The default is 30."`
	MaxToolCalls *int     `placeholder:"N" help:"Have a run ask before it makes more tool calls."`
	Quiet        *bool    `negatable:"" help:"Announce only the runs that go wrong or need you."`
	listing
}

type overlapFlag struct {
	Overlap string `placeholder:"P" help:"If an earlier run is still at work: skip, queue, cancel (the earlier) or parallel."`
}

func (f overlapFlag) apply(plan *protocol.AutomationPlan) {
	plan.Overlap = cmp.Or(protocol.Overlap(f.Overlap), plan.Overlap)
}

func (f planFlags) apply(plan *protocol.AutomationPlan, global *globalFlags) {
	if plan.Workspace = cmp.Or(f.Workspace, plan.Workspace); f.Scratch {
		plan.Workspace = ""
	}
	plan.Agent, plan.ConfineReads = cmp.Or(global.Agent, plan.Agent), plan.ConfineReads || global.ConfineReads
	plan.Retries, plan.MaxMinutes = cmp.Or(f.Retries, plan.Retries), cmp.Or(f.MaxMinutes, plan.MaxMinutes)
	plan.MaxToolCalls, plan.Quiet = *cmp.Or(f.MaxToolCalls, &plan.MaxToolCalls), *cmp.Or(f.Quiet, &plan.Quiet)
	for _, folder := range f.AllowFolder {
		plan.Grants = append(plan.Grants, protocol.Permission{Kind: protocol.WriteFolder, Subject: folder})
	}
	for _, host := range f.AllowHost {
		plan.Grants = append(plan.Grants, protocol.Permission{Kind: protocol.ReachHost, Subject: host})
	}
	for _, tool := range f.AllowTool {
		plan.Grants = append(plan.Grants, engine.PermissionToUse(tool))
	}
	if f.AllowNetwork {
		plan.Grants = append(plan.Grants, protocol.Permission{Kind: protocol.Network})
	}
}

// add saves a plan with the flags applied.
func (f planFlags) add(in invocation, e *engine.Engine, plan protocol.AutomationPlan) (protocol.Automation, error) {
	if err := in.flags.refuseUnsaved(); err != nil {
		return protocol.Automation{}, err
	}
	f.apply(&plan, in.flags)
	return e.Automations().Add(plan)
}

func (f planFlags) showSaved(in invocation, saved protocol.Automation) error {
	if f.JSON {
		return stdio.JSON(saved)
	}
	show(words.Automation(saved))
	if !in.dir.HasService() {
		stdio.Note(words.NoService)
	}
	return nil
}

// editing is what every kind's edit command has.
type editing struct {
	oneAutomation
	Rename string `name:"name" placeholder:"NAME" help:"Give it another name."`
	Prompt string `placeholder:"TEXT" help:"Give it another prompt."`
	Revoke []int  `placeholder:"N" help:"Take away the grant with this number."`
	planFlags
}

// edit changes an automation of one kind, by the flags and then by change.
func (c editing) edit(in invocation, kind string, change func(*protocol.AutomationPlan)) error {
	if err := in.flags.refuseUnsaved(); err != nil {
		return err
	}
	return in.withEngine(false, func(e *engine.Engine) error {
		found, err := e.Automations().Find(c.Name)
		plan := found.Plan
		if err != nil {
			return err
		} else if plan.Kind() != kind {
			return fmt.Errorf("%s is not of this kind; use `osagent %s edit`", plan.Name, plan.Kind())
		}
		plan.Name, plan.Prompt = cmp.Or(c.Rename, plan.Name), cmp.Or(c.Prompt, plan.Prompt)
		for _, number := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(c.Revoke)))) {
			if number < 1 || number > len(plan.Grants) {
				return fmt.Errorf("it has no grant %d; `osagent %s show` lists them", number, kind)
			}
			plan.Grants = slices.Delete(plan.Grants, number-1, number)
		}
		c.apply(&plan, in.flags)
		change(&plan)
		if found, err = e.Automations().Replace(found.ID, plan); err != nil {
			return err
		}
		return c.showSaved(in, found)
	})
}
