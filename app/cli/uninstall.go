package cli

import (
	"errors"
	"fmt"
	"os"

	"osagent/app/autostart"
	"osagent/app/notify"
	"osagent/app/remote"
	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/internal/install"
)

func init() {
	register[uninstallCommand](programGroup, "uninstall", "Remove the program. Your data stays unless you say otherwise.")
}

type uninstallCommand struct {
	DeleteData bool `help:"Delete the data folder too: chats, memory, undo history, models and keys."`
	Yes        bool `help:"Ask nothing."`
}

func (c uninstallCommand) Run(in invocation) error {
	installed, err := install.Running()
	if unowned, is := errors.AsType[install.Unowned](err); is {
		return fmt.Errorf("%w, so nothing was removed. %s. Your data is in %s", unowned, unowned.Remove, in.dir)
	}
	user, userErr := install.CurrentUser()
	if err = errors.Join(err, userErr); err != nil {
		return err
	}
	if !c.Yes && stdio.CanAsk() {
		if !stdio.Agrees(in.ctx, "Remove OSagent "+installed.Version+" from "+installed.Root+"?") {
			return errors.New("nothing was removed")
		}
		c.DeleteData = c.DeleteData || stdio.Agrees(in.ctx, "Also delete your chats, memory, undo history, models and keys, in "+string(in.dir)+"? That cannot be undone.")
	}
	if in.ctx.Err() != nil {
		return errInterrupted
	}
	if err := remote.Quit(in.ctx, in.dir); err != nil {
		return fmt.Errorf("nothing was removed: %w", err)
	}
	_ = os.Chdir(user.Home) // Windows does not delete a current folder
	// The data goes first, since after a failure the program is needed to try again.
	if c.DeleteData {
		if err := engine.Erase(in.ctx, in.dir); err != nil {
			return fmt.Errorf("%w. The program is still installed", err)
		}
		stdio.Say("Deleted your data in " + string(in.dir) + ".")
	}
	var leftovers error
	if user.IsRegistered(installed) {
		notify.Unregister()
		leftovers = errors.Join(user.RemoveFromPath(installed), user.Unregister(installed))
	}
	if err := errors.Join(leftovers, autostart.Set(in.dir, false), install.Remove(installed)); err != nil {
		return fmt.Errorf("not all of OSagent could be removed: %w", err)
	}
	if stdio.Say("Removed OSagent."); !c.DeleteData {
		stdio.Say("Your data stays in " + string(in.dir) + ", where a later install will find it.")
	}
	return nil
}
