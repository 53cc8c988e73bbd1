package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/app/remote"
	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/internal/prose"
)

func init() {
	register[updateCommand](programGroup, "update", "Install the newest release. OSagent never looks for one unasked.")
}

type updateCommand struct {
	From  string `placeholder:"LOCATION" help:"Look at this address or folder, in place of update.location."`
	Check bool   `help:"Only say whether there is one."`
}

// locationOf makes a folder's path a full one.
func locationOf(typed string) string {
	if full, err := filepath.Abs(typed); err == nil && typed != "" && !strings.Contains(typed, "://") {
		return full
	}
	return typed
}

func (c updateCommand) Run(in invocation) error {
	stopProgress := func() {}
	updater := engine.Updater{Dir: in.dir, From: locationOf(c.From), Downloading: func(name string, arrived func() int64) {
		stdio.Note("Getting " + name)
		stopProgress = showArrived(arrived)
	}}
	act := updater.Update
	if c.Check {
		act = updater.Check
	}
	found, err := act(in.ctx)
	stopProgress()
	switch {
	case err != nil && in.ctx.Err() != nil:
		return errInterrupted
	case err != nil:
		return err
	case !found.Newer:
		stdio.Say(fmt.Sprintf("OSagent %s is up to date: the newest at %s is %s.", found.Installed, found.Location, found.Newest))
	case c.Check:
		stdio.Say(fmt.Sprintf("OSagent %s is at %s, and you have %s. `osagent --update` installs it.", found.Newest, found.Location, found.Installed))
	default:
		stdio.Say(fmt.Sprintf("Updated OSagent from %s to %s.", found.Installed, found.Newest))
		if service := remote.Describe(in.ctx, in.dir); service != nil && service.RunsFrom(updater.About().Folder) {
			restartIfIdle(in, service)
		}
	}
	return nil
}

func showArrived(arrived func() int64) (stop func()) {
	if !stdio.Capable(os.Stderr) {
		return func() {}
	}
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case stopped <- struct{}{}:
				return
			case <-time.After(250 * time.Millisecond):
				stdio.Progress(prose.Size(arrived()))
			}
		}
	}()
	return func() {
		<-stopped
		stdio.Progress("")
	}
}

// restartIfIdle has a running service change to the version that is now installed.
func restartIfIdle(in invocation, service *remote.Service) {
	if !service.Idle {
		stdio.Say("The service is at work, so it goes on as it is until you run `osagent restart`.")
	} else if err := remote.Restart(in.ctx, in.dir); err != nil {
		stdio.Note("The service did not restart: " + err.Error())
	} else {
		stdio.Say("The service has restarted.")
	}
}
