package cli

import (
	"cmp"
	"slices"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[watchCommand](awayGroup, "watch", "Run a prompt when files land in a folder.")
}

type watchCommand struct {
	List listWatchersCommand `cmd:"" default:"withargs" help:"List the watchers."`
	Add  addWatcherCommand   `cmd:"" help:"Make one. It works in the folder that it watches."`
	Edit editWatcherCommand  `cmd:"" help:"Change one."`
	managing
}

type (
	listWatchersCommand struct{ listing }
	watchFlags          struct {
		Pattern    []string `sep:"none" placeholder:"GLOB" help:"Only files such as '*.pdf'. Give it once for each pattern, or '' for all files."`
		Ignore     []string `sep:"none" placeholder:"GLOB" help:"Not these files or subfolders. Give it once for each pattern, or '' for none."`
		Subfolders *bool    `negatable:"" help:"Watch its subfolders too."`
	}
	addWatcherCommand struct {
		Name   string `arg:"" help:"What to call it."`
		Folder string `arg:"" type:"path" help:"The folder to watch."`
		Prompt string `arg:"" help:"What to do with the files."`
		watchFlags
		planFlags
	}
	editWatcherCommand struct {
		editing
		Folder string `type:"path" placeholder:"FOLDER" help:"Watch another folder."`
		watchFlags
	}
)

func (c listWatchersCommand) Run(in invocation) error {
	return listAutomations(in, c.listing, protocol.WatchOrigin, "There are no watchers yet. `osagent watch add NAME FOLDER PROMPT` makes one.")
}

func (f watchFlags) choose(watch *protocol.FolderWatch) {
	replace := func(patterns *[]string, given []string) {
		if len(given) > 0 {
			*patterns = slices.DeleteFunc(given, func(pattern string) bool { return pattern == "" })
		}
	}
	replace(&watch.Patterns, f.Pattern)
	replace(&watch.Ignore, f.Ignore)
	watch.Subfolders = *cmp.Or(f.Subfolders, &watch.Subfolders)
}

func (c addWatcherCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		plan := protocol.AutomationPlan{Name: c.Name, Prompt: c.Prompt, Workspace: c.Folder, Watch: &protocol.FolderWatch{Folder: c.Folder}}
		c.choose(plan.Watch)
		saved, err := c.add(in, e, plan)
		if err != nil {
			return err
		}
		return c.showSaved(in, saved)
	})
}

func (c editWatcherCommand) Run(in invocation) error {
	return c.edit(in, protocol.WatchOrigin, func(plan *protocol.AutomationPlan) {
		if c.Folder != "" && c.Workspace == "" && plan.Workspace == plan.Watch.Folder {
			plan.Workspace = c.Folder
		}
		plan.Watch.Folder = cmp.Or(c.Folder, plan.Watch.Folder)
		c.choose(plan.Watch)
	})
}
