// Package updates looks for a newer release and installs it, only ever when asked to.
package updates

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/install"
	"osagent/internal/release"
	"osagent/internal/version"
)

// Updater updates the running copy. It needs no engine, since an update may be what mends that.
type Updater struct {
	Dir datadir.Dir
	// From, if set, takes the place of the configured location.
	From string
	// Downloading, if set, is given a function that tells how many bytes have arrived.
	Downloading func(name string, arrived func() int64)
}

func running() (release.Copy, error) {
	installed, err := install.Running()
	if unowned, is := errors.AsType[install.Unowned](err); is {
		err = fmt.Errorf("%w. %s", unowned, unowned.Update)
	}
	return installed, err
}

func (u Updater) location(installed release.Copy) (release.Location, error) {
	if u.From != "" {
		return release.Location(u.From), nil
	}
	settings, err := config.Load(u.Dir)
	return release.Location(cmp.Or(settings.Update.Location, installed.Location)), err
}

// About describes the running copy.
func (u Updater) About() protocol.About {
	program, _ := install.Program() // Advice tells of it
	about := protocol.About{Version: version.String(), Folder: filepath.Dir(program), Data: string(u.Dir)}
	installed, err := running()
	if installed.Version != "" && installed.Version != version.Release {
		about.Installed = installed.Version
	}
	if err != nil {
		about.Advice = err.Error()
	} else {
		location, _ := u.location(installed) // a check tells of it
		about.Location = string(location)
	}
	return about
}

func (u Updater) find(ctx context.Context) (installed release.Copy, offer release.Offer, err error) {
	if installed, err = running(); err != nil {
		return installed, offer, err
	}
	location, err := u.location(installed)
	if err != nil {
		return installed, offer, err
	} else if location == "" {
		return installed, offer, errors.New("no release location is configured, so there is nowhere to look for an update. " +
			"Set one with `osagent config set update.location ADDRESS`; or in a clone, run `git pull` and `go run ./build install`")
	}
	offer, err = location.Newest(ctx, installed.Manifest)
	return installed, offer, err
}

func describe(installed release.Copy, offer release.Offer) protocol.Update {
	return protocol.Update{
		Installed: installed.Version, Newest: offer.Version, Newer: release.IsNewer(offer.Version, installed.Version), Location: string(offer.Location),
	}
}

// Check says what the release location has, and changes nothing.
func (u Updater) Check(ctx context.Context) (protocol.Update, error) {
	installed, offer, err := u.find(ctx)
	return describe(installed, offer), err
}

// Update installs the newest release, if that is Newer than what was Installed before.
func (u Updater) Update(ctx context.Context) (protocol.Update, error) {
	installed, offer, err := u.find(ctx)
	found := describe(installed, offer)
	if err != nil || !found.Newer {
		return found, err
	}
	err = install.Update(ctx, installed, offer, func(arrived func() int64) {
		if u.Downloading != nil {
			u.Downloading(offer.Name, arrived)
		}
	})
	if err != nil {
		return found, fmt.Errorf("%w. Version %s stays installed", datadir.ExplainFull(err), installed.Version)
	}
	if user, err := install.CurrentUser(); err == nil && user.IsRegistered(installed) {
		if now, err := release.Read(installed.Root); err == nil {
			_ = user.Register(now) // the old links and shortcuts lead to the new files too
		}
	}
	return found, nil
}
