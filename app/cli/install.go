package cli

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"osagent/app/remote"
	"osagent/app/stdio"
	"osagent/app/wizard"
	"osagent/backend/engine"
	"osagent/internal/display"
	"osagent/internal/install"
	"osagent/internal/release"
)

func init() {
	register[installCommand](programGroup, "install", "Install this unpacked release for you: commands, menu entry and PATH.")
}

type installCommand struct {
	From    string `placeholder:"LOCATION" help:"Save this address or folder as where updates are."`
	NoPath  bool   `help:"Leave PATH as it is."`
	NoSetup bool   `help:"Do not go on to choose a model."`
}

func (c installCommand) Run(in invocation) error {
	source, err := install.Running()
	if unowned, is := errors.AsType[install.Unowned](err); is {
		return fmt.Errorf("%w, so it cannot install itself. %s", unowned, unowned.Update)
	}
	user, userErr := install.CurrentUser()
	if err = errors.Join(err, userErr); err == nil && c.From != "" {
		err = release.Location(locationOf(c.From)).Check()
	}
	if err != nil {
		return err
	}
	installed, replaced, err := user.Install(in.ctx, source)
	if err != nil {
		return fmt.Errorf("cannot install OSagent: %w", err)
	}
	stdio.Say("Installed OSagent " + installed.Version + " in " + installed.Root + ".")
	if release.IsNewer(replaced, installed.Version) {
		stdio.Note("It replaces the newer " + replaced + ", whose data it may refuse to open.")
	}
	c.settle(in, user, installed)
	takeOverService(in, installed)
	return c.setUp(in, installed)
}

// settle does what OSagent also works without, so a failure is only told.
func (c installCommand) settle(in invocation, user install.User, installed release.Copy) {
	// A release's own location can move with a later release, so it is neither repeated nor overridden by a mere download folder.
	if own := strings.TrimRight(installed.Location, "/"); c.From != "" && (own == "" || strings.Contains(c.From, "://") && strings.TrimRight(c.From, "/") != own) {
		if err := (engine.SettingsFile{Dir: in.dir}).Set(in.ctx, "update.location", locationOf(c.From)); err != nil {
			stdio.Note("The release location is not saved: " + err.Error())
		}
	}
	if !c.NoPath {
		if changed, err := user.AddToPath(installed); err != nil {
			stdio.Note("PATH is not set: " + err.Error())
		} else if len(changed) > 0 {
			stdio.Say("Added it to PATH, in " + strings.Join(changed, " and ") + ". A new terminal will find `osagent`.")
		}
	}
	if err := install.WindowProblem(in.ctx, installed); err != nil {
		stdio.Note("Note: " + err.Error())
		if installed.System == "linux" {
			stdio.Note("It needs WebKitGTK 4.1: libwebkit2gtk-4.1-0 with apt, webkit2gtk4.1 with dnf, webkit2gtk-4.1 with pacman. The terminal works without.")
		}
	}
}

// takeOverService replaces a service that runs from another copy, such as a clone's. One without
// a display is left alone, since whatever supervises it would not know its successor.
func takeOverService(in invocation, installed release.Copy) {
	core := installed.Path(installed.Program("osagent"))
	switch service := remote.Describe(in.ctx, in.dir); {
	case service == nil:
	case service.RunsFrom(filepath.Dir(core)):
		restartIfIdle(in, service)
	case service.Idle && display.Present() && installed.Edition == release.Desktop && remote.Replace(in.ctx, in.dir, core) == nil:
		stdio.Say("The service now runs from there, in place of " + service.Folder + ".")
	default:
		stdio.Say("The service still runs from " + service.Folder + ". Run `osagent quit`, and start it again from the new place.")
	}
}

// setUp runs the wizard in the installed program, since this one may be in a folder that is about to go.
func (c installCommand) setUp(in invocation, installed release.Copy) error {
	first := false
	if !c.NoSetup && stdio.CanAsk() {
		_ = in.withEngine(false, func(e *engine.Engine) error { // whose fault the first chat will tell of
			first = wizard.Wizard{Engine: e}.IsFirstRun()
			return nil
		})
	}
	if first {
		_ = runAttached(exec.Command(installed.Path(installed.Program("osagent")), "--config")) // it words its own failures, and may be left
	}
	if installed.Edition == release.Desktop {
		stdio.Say("Open OSagent from your apps, or run `osagent` in a folder.")
	} else {
		stdio.Say("Run `osagent` in a folder, or `osagent serve`.")
	}
	return nil
}
