package service

import (
	"context"
	"errors"
	"log"
	"sync/atomic"
	"time"

	"osagent/app/autostart"
	"osagent/app/hotkey"
	"osagent/app/notify"
	"osagent/app/remote"
	"osagent/app/tray"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/display"
)

var errNoDisplay = errors.New("the service has no display, so there is no window; open its address in a browser, or use `osagent ask`")

// desktop is the part of the service that belongs to the user's session. It implements gateway.Desktop.
type desktop struct {
	engine        *engine.Engine
	dir           datadir.Dir
	log           *log.Logger
	launch        launch
	end           context.CancelCauseFunc
	overlay, main *window
	hotkey        *hotkey.Listener
	notifier      *notify.Notifier
	// notices holds calls of the notifier, in order, so that a slow server delays nothing else.
	notices      chan func()
	wantsNotices atomic.Bool
	// wasShown is whether the main window showed when a restart was asked for.
	wasShown atomic.Bool
}

func newDesktop(ctx context.Context, e *engine.Engine, dir datadir.Dir, logger *log.Logger, launch launch, end context.CancelCauseFunc) *desktop {
	d := &desktop{engine: e, dir: dir, log: logger, launch: launch, end: end, notices: make(chan func(), 64)}
	d.overlay = &window{mode: remote.OverlayMode, title: "overlay", linger: time.Minute, dir: dir, log: logger, reported: d.heard}
	d.main = &window{mode: remote.MainMode, title: "main window", linger: 2 * time.Second, dir: dir, log: logger, reported: d.heard}
	d.hotkey = hotkey.New(func() { d.report(d.ToggleOverlay()) }, func(line string) { logger.Print(line) })
	d.notifier = notify.New(func(note notify.Note, action notify.Action) { d.pressed(ctx, note, action) })
	return d
}

// run blocks until ctx ends.
func (d *desktop) run(ctx context.Context, show bool) {
	defer closeWindows(d.main, d.overlay)
	if show {
		d.open("")
	}
	changes, stopWatching := d.engine.WatchAll()
	defer stopWatching()
	stale, inboxStale := make(chan struct{}, 1), make(chan struct{}, 1)
	go d.follow(changes, stale, inboxStale)
	if display.Present() {
		delivered := make(chan struct{})
		go func() {
			defer close(delivered)
			d.deliverNotices(ctx, inboxStale)
		}()
		defer func() {
			select {
			case <-delivered:
			case <-time.After(2 * time.Second): // the notification server has hung
			}
		}()
		d.report(tray.Run(ctx, tray.Service{
			Stale: stale, Facts: d.trayFacts,
			Do: func(action tray.Action) { d.obeyTray(ctx, action) },
		}))
	}
	<-ctx.Done()
}

// follow acts on each change, and marks the tray and the inbox as stale.
func (d *desktop) follow(changes <-chan protocol.Change, stale, inboxStale chan<- struct{}) {
	settings, err := d.engine.Settings().Shown()
	if err == nil {
		d.apply(settings)
	} else { // the window says what is wrong with the file
		settings = protocol.Settings{Hotkey: d.engine.Settings().Hotkey(), KeepOverlayReady: true, Notifications: true}
		d.applyToDisplay(settings)
	}
	for change := range changes {
		if change.Topic == protocol.SettingsChanged {
			if now, err := d.engine.Settings().Shown(); err == nil { // a half-edited file changes nothing
				d.apply(now)
			}
		}
		if change.Chat != nil && display.Present() {
			d.announce(change)
		}
		if change.Topic != protocol.FilesChanged {
			mark(stale)
		}
		if change.Topic.AltersInbox() {
			mark(inboxStale)
		}
	}
}

func mark(stale chan<- struct{}) {
	select {
	case stale <- struct{}{}:
	default:
	}
}

func (d *desktop) apply(settings protocol.Settings) {
	d.applyToDisplay(settings)
	d.report(d.StartAtLogin(settings.StartAtLogin))
}

func (d *desktop) StartAtLogin(on bool) error { return autostart.Set(d.dir, on) }

func (d *desktop) applyToDisplay(settings protocol.Settings) {
	if d.wantsNotices.Store(settings.Notifications); display.Present() {
		d.report(d.overlay.keepReady(settings.KeepOverlayReady))
		d.hotkey.Set(settings.Hotkey)
	}
}

func (d *desktop) heard(report remote.Report) {
	if report.Quit {
		d.Quit()
	} else if report.Visible && report.Focused && report.Chat != "" {
		d.withdraw(report.Chat)
		d.report(d.engine.Inbox().SeeChat(report.Chat))
	}
}

func (d *desktop) report(err error) {
	if err != nil {
		d.log.Print(err)
	}
}

func (d *desktop) open(page string) { d.report(d.ShowWindow(protocol.Destination{Page: page})) }

func (d *desktop) ShowOverlay() error   { return show(d.overlay, remote.Command{}) }
func (d *desktop) ToggleOverlay() error { return show(d.overlay, remote.Command{Toggle: true}) }

func (d *desktop) ShowWindow(destination protocol.Destination) error {
	return show(d.main, remote.Command{Page: destination.Page})
}

func show(w *window, command remote.Command) error {
	if !display.Present() {
		return errNoDisplay
	}
	return w.send(command)
}

func (d *desktop) TryHotkey(keys string) error {
	if !display.Present() {
		return hotkey.Check(keys)
	}
	return d.hotkey.Try(keys)
}

// HotkeyProblem catches up first: a page may ask before we have heard of the change that it has.
func (d *desktop) HotkeyProblem() string {
	if settings, err := d.engine.Settings().Shown(); err == nil && display.Present() {
		d.hotkey.Set(settings.Hotkey)
	}
	return d.hotkey.Problem()
}
