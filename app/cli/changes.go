package cli

import (
	"errors"
	"fmt"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

func init() {
	register[changesCommand](filesGroup, "changes", "List what runs have changed in this folder, and the room that undo takes.")
}

type changesCommand struct {
	RunID string `name:"run" placeholder:"ID" help:"Show one run's files, with their diffs."`
	Limit int    `placeholder:"N" default:"30" help:"How many operations to list."`
	Free  bool   `help:"Forget the undo history of --run or of --all, for good, and free its room."`
	All   bool   `help:"With --free: every run, in every folder."`
	listing
}

func (c changesCommand) Validate() error {
	if c.Free && c.All == (c.RunID != "") || c.All && !c.Free {
		return errors.New("--free goes with either --run ID, or --all for every folder's history")
	}
	return nil
}

func (c changesCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		var err error
		switch {
		case c.Free:
			err = e.History().Free(c.RunID)
		case c.RunID != "":
			return c.showRun(in, e)
		default:
			err = c.list(in, e)
		}
		if err != nil || c.JSON {
			return err
		}
		usage, err := e.History().Usage()
		if err == nil {
			stdio.Say(fmt.Sprintf("Undo holds %s in all: %s of copies, of %s allowed, and %s of large files.",
				words.Count(usage.Runs, "run"), prose.Size(usage.CopiedBytes), prose.Size(usage.QuotaBytes), prose.Size(usage.HeldBytes)))
		}
		return err
	})
}

func (c changesCommand) list(in invocation, e *engine.Engine) error {
	folder, err := currentFolder()
	if err != nil {
		return err
	}
	operations, err := e.History().Operations(in.ctx, folder, max(c.Limit, 1))
	if c.JSON && err == nil {
		return stdio.JSON(append([]protocol.Operation{}, operations...))
	} else if len(operations) == 0 && err == nil {
		stdio.Say("No changes are on record in this folder.")
	}
	for i, operation := range operations {
		if i == 0 || operation.Run != operations[i-1].Run {
			stdio.Say("Run " + operation.Run + ", " + operation.Time.Local().Format("2006-01-02 15:04"))
		}
		state := words.Count(operation.Paths, "path")
		if operation.Undone == operation.Paths {
			state += ", undone"
		} else if operation.Undone > 0 {
			state += fmt.Sprintf(", %d undone", operation.Undone)
		}
		stdio.Say(fmt.Sprintf("%5d  %s  (%s)", operation.ID, operation.Label, state))
	}
	return err
}

func (c changesCommand) showRun(in invocation, e *engine.Engine) error {
	changes, err := e.History().Changes(in.ctx, "", c.RunID)
	switch {
	case err != nil:
		return err
	case changes.Total == 0:
		return fmt.Errorf("no changes are on record for the run %q; `osagent changes` lists the runs", c.RunID)
	case c.JSON:
		return stdio.JSON(changes)
	}
	lines, err := here().Changes(changes, func(path string) (protocol.FileDiff, error) { return e.History().Diff(c.RunID, path) })
	stdio.Show(lines...)
	return err
}
