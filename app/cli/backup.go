package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"osagent/app/remote"
	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

func init() {
	register[backupCommand](setupGroup, "backup", "Write everything but models and keys to one file, for another computer.")
	register[restoreCommand](setupGroup, "restore", "Put a backup in place of the data here, which is set aside.")
}

type backupCommand struct {
	File    string `arg:"" optional:"" help:"The zip file to write, or its folder. The default has the date in its name, in the current folder."`
	NoUndo  bool   `help:"Leave out the undo history."`
	Replace bool   `help:"Overwrite the file if it is there."`
}

func (c backupCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		tell, erase := byteProgress("Backing up")
		made, err := e.Backups().Write(in.ctx, protocol.BackupRequest{Path: pathToWrite(c.File), NoUndo: c.NoUndo, Replace: c.Replace}, tell)
		switch erase(); {
		case err != nil && in.ctx.Err() != nil:
			return errInterrupted
		case errors.Is(err, engine.ErrBackupExists):
			return fmt.Errorf("%w, or add --replace", err)
		case err != nil:
			return err
		}
		stdio.Say(made.Path)
		stdio.Note(fmt.Sprintf("Backed up %s in %s. It has no models or saved keys, but your chats and copies of your files, unencrypted. `osagent restore FILE` brings it back.", words.Count(made.Files, "file"), prose.Size(made.Bytes)))
		if len(made.Skipped) > 0 {
			return errors.New("the backup lacks " + strings.Join(made.Skipped, ", "))
		}
		return nil
	})
}

type restoreCommand struct {
	File string `arg:"" type:"path" help:"A file that osagent backup wrote."`
	Yes  bool   `short:"y" help:"Set the present data aside and restart the service, without asking."`
}

func (c restoreCommand) Run(in invocation) error {
	tell, erase := byteProgress("Checking the backup")
	staged, err := engine.StageBackup(in.ctx, in.dir, c.File, tell)
	if erase(); err != nil && in.ctx.Err() != nil {
		return errInterrupted
	} else if err != nil {
		return err
	}
	serving := remote.Running(in.dir)
	if err := c.agree(in, staged.StagedBackup, serving); err != nil {
		staged.Discard()
		return err
	}
	if serving {
		err = staged.ApplyAtRestart(func() error { return remote.Restart(in.ctx, in.dir) })
	} else {
		err = staged.Apply()
	}
	if err != nil {
		return err
	}
	report, restored := engine.TakeRestoreNotice(in.dir)
	if !restored {
		return errors.New(cmp.Or(report, "it is not known how the restore went; `osagent list` shows which chats are here"))
	}
	stdio.Say(report)
	return nil
}

func (c restoreCommand) agree(in invocation, backup protocol.StagedBackup, serving bool) error {
	if c.Yes || backup.Aside == "" {
		return nil
	} else if !stdio.CanAsk() {
		return errors.New("there is data here already; add --yes to set it aside and restore the backup")
	}
	stdio.Note(fmt.Sprintf("The backup of %s holds %s.\nIts hooks, tools and MCP commands will run as you, so restore only your own.", backup.Time.Local().Format(time.DateOnly), backup.Contents))
	question := "Set the present data aside, and restore it?"
	if serving {
		question = "Set the present data aside, restore it, and restart the service?"
	}
	if stdio.Agrees(in.ctx, question) {
		return nil
	} else if in.ctx.Err() != nil {
		return errInterrupted
	}
	return errors.New("nothing was restored")
}

// byteProgress keeps one line up to date on a terminal, and elsewhere writes one now and then.
func byteProgress(doing string) (tell func(done, total int64), erase func()) {
	interval, show, erase := 10*time.Second, stdio.Note, func() {}
	if stdio.Capable(os.Stderr) {
		interval, show, erase = 100*time.Millisecond, stdio.Progress, func() { stdio.Progress("") }
		show(doing + "…")
	}
	last := time.Now()
	return func(done, total int64) {
		if time.Since(last) >= interval {
			last = time.Now()
			show(fmt.Sprintf("%s: %s of %s", doing, prose.Size(done), prose.Size(total)))
		}
	}, erase
}
