package cli

import (
	"errors"
	"os"

	"osagent/app/notify"
	"osagent/app/remote"
	"osagent/app/service"
	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/internal/display"
)

func init() {
	register[serveCommand](desktopGroup, "serve", "Run the background service: gateway, tray, hotkey and overlay.")
	register[toggleCommand](desktopGroup, "toggle", "Show or hide the overlay, starting the service if needed.")
	register[keeperCommand](desktopGroup, engine.KeeperCommand, "", `hidden:""`)
}

type serveCommand struct {
	GatewayPort *uint16 `placeholder:"N" help:"Listen on this port; 0 picks a free one. The default is 18780."`
	Show        bool    `help:"Show the main window once the service is up."`
}

func (c serveCommand) Run(in invocation) error {
	err := service.Run(in.ctx, service.Options{Dir: in.dir, Overrides: in.flags.overrides(), Port: c.GatewayPort, Show: c.Show, Log: os.Stderr})
	if errors.Is(err, service.ErrRunning) && c.Show {
		return remote.ShowWindow(in.ctx, in.dir)
	}
	return err
}

type toggleCommand struct{}

func (toggleCommand) Run(in invocation) error {
	err := remote.ToggleOverlay(in.ctx, in.dir)
	if err != nil && display.Present() && !stdio.IsTerminal(os.Stderr) { // a shortcut of the system's ran it
		_ = notify.New(func(notify.Note, notify.Action) {}).Show(notify.Note{Title: "OSagent could not open", Body: err.Error()})
	}
	return err
}

type keeperCommand struct{}

func (keeperCommand) Run(in invocation) error { return engine.Keep(in.ctx, in.dir) }
