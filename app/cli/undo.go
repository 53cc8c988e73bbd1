package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// selection is the flags of undo and redo.
type selection struct {
	RunID     string `name:"run" placeholder:"ID" xor:"what" help:"This run, from any folder."`
	Operation int    `placeholder:"N" xor:"what" help:"Only this operation, as numbered by osagent changes."`
	Since     int    `placeholder:"N" xor:"what" help:"This operation and all later ones in this folder."`
	File      string `placeholder:"F" help:"Only this file or folder."`
	Force     bool   `help:"Also replace files that have changed since. They are saved first."`
}

type (
	undoCommand struct {
		Selection selection `embed:""`
	}
	redoCommand struct {
		Selection selection `embed:""`
	}
)

func (c undoCommand) Run(in invocation) error { return c.Selection.restore(in, "undo") }
func (c redoCommand) Run(in invocation) error { return c.Selection.restore(in, "redo") }

func (s selection) restore(in invocation, verb string) error {
	chosen := protocol.Selection{Run: s.RunID, Operation: s.Operation, Since: s.Since, Force: s.Force}
	folder, err := currentFolder()
	if err == nil && s.File != "" {
		chosen.Path, err = filepath.Abs(s.File)
		if s.Since == 0 {
			folder = filepath.Dir(chosen.Path)
		}
	}
	if err != nil {
		return err
	}
	return in.withEngine(false, func(e *engine.Engine) error {
		turn, done := e.Undo, "Undid"
		if verb == "redo" {
			turn, done = e.Redo, "Redid"
		}
		slow := time.AfterFunc(time.Second, func() { note("Working…") })
		restored, err := turn(in.ctx, engine.Within{Folder: folder}, chosen)
		slow.Stop()
		switch {
		case errors.Is(err, engine.ErrNothing):
			return fmt.Errorf("there is nothing to %s here; `osagent changes` lists what is on record", verb)
		case err != nil && in.ctx.Err() != nil:
			return errInterrupted
		case err != nil:
			return err
		}
		if restored.Resumed {
			done = "Finished an interrupted undo or redo of"
		}
		if restored.Total > 0 || len(restored.Left) == 0 {
			say(append([]string{done + " " + count(restored.Total, "change") + ":"}, wordFiles(restored.Files, restored.Total)...)...)
		}
		return leftAlone(restored, verb)
	})
}

func say(lines ...string) { fmt.Println(printable(strings.Join(lines, "\n"))) }

func leftAlone(restored protocol.Restored, verb string) error {
	left := restored.Left
	if len(left) == 0 {
		return nil
	}
	text := "left alone:"
	for _, file := range left {
		text += "\n  " + short(file.Path) + ": " + file.Reason
	}
	if slices.ContainsFunc(left, func(file protocol.Excepted) bool { return file.Forcible }) {
		text += "\nAdd --force to replace what has changed. It is saved first, and the opposite command brings it back."
	}
	if restored.Run != "" {
		text += fmt.Sprintf("\nA plain `osagent %s` now goes on to the next run; --run %s tries this one again.", verb, restored.Run)
	}
	return errors.New(text)
}

type changesCommand struct {
	RunID string `name:"run" placeholder:"ID" help:"Show one run's files, with their diffs."`
	Limit int    `placeholder:"N" default:"30" help:"How many operations to list."`
	Free  bool   `help:"Forget the undo history of --run or of --all, for good, and free its room."`
	All   bool   `help:"With --free: every run, in every folder."`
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
			err = e.FreeUndo(c.RunID)
		case c.RunID != "":
			return c.showRun(in, e)
		default:
			err = c.list(in, e)
		}
		if err != nil {
			return err
		}
		usage, err := e.UndoUsage()
		if err == nil {
			say(fmt.Sprintf("Undo holds %s in all: %s of copies, of %s allowed, and %s of large files.",
				count(usage.Runs, "run"), size(usage.CopiedBytes), size(usage.QuotaBytes), size(usage.HeldBytes)))
		}
		return err
	})
}

func (c changesCommand) list(in invocation, e *engine.Engine) error {
	folder, err := currentFolder()
	if err != nil {
		return err
	}
	operations, err := e.Operations(in.ctx, folder, max(c.Limit, 1))
	if len(operations) == 0 && err == nil {
		say("No changes are on record in this folder.")
	}
	for i, operation := range operations {
		if i == 0 || operation.Run != operations[i-1].Run {
			say("Run " + operation.Run + ", " + operation.Time.Local().Format("2006-01-02 15:04"))
		}
		state := count(operation.Paths, "path")
		if operation.Undone == operation.Paths {
			state += ", undone"
		} else if operation.Undone > 0 {
			state += fmt.Sprintf(", %d undone", operation.Undone)
		}
		say(fmt.Sprintf("%5d  %s  (%s)", operation.ID, operation.Label, state))
	}
	return err
}

func (c changesCommand) showRun(in invocation, e *engine.Engine) error {
	changes, err := e.Changes(in.ctx, "", c.RunID)
	if err == nil && changes.Total == 0 {
		return fmt.Errorf("no changes are on record for the run %q; `osagent changes` lists the runs", c.RunID)
	}
	for _, file := range changes.Files {
		line := strings.TrimSpace(wordFiles([]protocol.FileChange{file}, 1)[0])
		if file.Undone && !file.Refused {
			line += " (undone)"
		}
		if say(line); file.Folder || file.Kind == protocol.Moved {
			continue
		}
		diff, err := e.Diff(c.RunID, file.Path)
		if err != nil {
			return err
		}
		if _, hunks, found := strings.Cut(diff.Diff, "\n@@"); found {
			say("@@" + strings.TrimSuffix(hunks, "\n"))
		} else {
			say("  " + diff.Note)
		}
	}
	if changes.Total > len(changes.Files) {
		say(fmt.Sprintf("and %d more", changes.Total-len(changes.Files)))
	}
	return err
}
