package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[undoCommand](filesGroup, "undo", "Put back what the latest run changed in this folder.")
	register[redoCommand](filesGroup, "redo", "Make again the changes that were last undone.")
}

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
		turn := e.History().Undo
		if verb == "redo" {
			turn = e.History().Redo
		}
		slow := time.AfterFunc(time.Second, func() { stdio.Note("Working…") })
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
		stdio.Show(here().Restored(restored, verb)...)
		return leftAlone(restored, verb)
	})
}

func leftAlone(restored protocol.Restored, verb string) error {
	left, forcible := here().LeftAlone(restored)
	if left == "" {
		return nil
	}
	if forcible {
		left += "\nAdd --force to replace what has changed. It is saved first, and the opposite command brings it back."
	}
	if restored.Run != "" {
		left += fmt.Sprintf("\nA plain `osagent %s` now goes on to the next run; --run %s tries this one again.", verb, restored.Run)
	}
	return errors.New("left alone:" + left)
}
