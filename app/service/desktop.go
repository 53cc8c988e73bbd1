package service

import (
	"context"
	"errors"
	"log"
	"os"
	"runtime"
	"sync/atomic"

	"osagent/app/hotkey"
	"osagent/app/remote"
	"osagent/app/tray"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

var errNoDisplay = errors.New("the service has no display, so there is no overlay; open its address in a browser, or use `osagent ask`")

// desktop is the part of the service that needs a display. It implements gateway.Desktop.
type desktop struct {
	overlay       *overlay
	log           *log.Logger
	hotkeyProblem atomic.Pointer[string]
}

func newDesktop(dir datadir.Dir, logger *log.Logger) *desktop {
	return &desktop{overlay: &overlay{dir: dir, log: logger}, log: logger}
}

func hasDisplay() bool {
	switch runtime.GOOS {
	case "windows":
		return true
	case "darwin":
		return os.Getenv("SSH_CONNECTION") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// run blocks until ctx ends.
func (d *desktop) run(ctx context.Context, quit func(), keys string, show bool) {
	if show {
		d.report(d.ShowOverlay())
	}
	if !hasDisplay() {
		<-ctx.Done()
		return
	}
	if !show {
		d.report(d.overlay.prepare())
	}
	defer d.overlay.close()
	go d.listen(ctx, keys) // on macOS it needs the event loop that the tray starts
	d.report(tray.Run(ctx, tray.Menu{Hotkey: keys, Ask: func() { d.report(d.ShowOverlay()) }, Quit: quit}))
	<-ctx.Done()
}

func (d *desktop) listen(ctx context.Context, keys string) {
	if err := hotkey.Listen(ctx, keys, func() { d.report(d.ToggleOverlay()) }); err != nil {
		problem := "No hotkey: " + err.Error() + "."
		d.hotkeyProblem.Store(&problem)
		d.log.Print(problem)
		return
	}
	d.log.Printf("Press %s to ask", keys)
}

func (d *desktop) report(err error) {
	if err != nil {
		d.log.Print(err)
	}
}

func (d *desktop) ShowOverlay() error   { return d.act(remote.Show) }
func (d *desktop) ToggleOverlay() error { return d.act(remote.Toggle) }

func (d *desktop) act(action remote.Action) error {
	if !hasDisplay() {
		return errNoDisplay
	}
	return d.overlay.send(action)
}

func (d *desktop) HotkeyProblem() string {
	if problem := d.hotkeyProblem.Load(); problem != nil {
		return *problem
	}
	return ""
}

func (d *desktop) ShowWindow(protocol.Destination) error { return d.ShowOverlay() }
func (d *desktop) TryHotkey(keys string) error           { return hotkey.Check(keys) }
