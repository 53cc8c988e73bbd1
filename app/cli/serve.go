package cli

import (
	"errors"
	"fmt"
	"os"

	"osagent/app/notify"
	"osagent/app/remote"
	"osagent/app/service"
	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/internal/accesskey"
	"osagent/internal/display"
)

func init() {
	register[serveCommand](desktopGroup, "serve", "Run the background service: gateway, tray, hotkey and overlay.")
	register[accessKeyCommand](desktopGroup, "access-key", "Print the key with which a browser signs in, making one if needed.")
	register[toggleCommand](desktopGroup, "toggle", "Show or hide the overlay, starting the service if needed.")
	register[quitCommand](desktopGroup, "quit", "End the background service and its windows.")
	register[restartCommand](desktopGroup, "restart", "Close the background service, and start it again.")
	register[keeperCommand](desktopGroup, engine.KeeperCommand, "", `hidden:""`)
}

type serveCommand struct {
	GatewayPort *uint16  `placeholder:"N" help:"Listen on this port; 0 picks a free one. The default is 18780."`
	GatewayIP   string   `name:"gateway-ip" env:"OSAGENT_GATEWAY_IP" placeholder:"IP" help:"Also listen on this address, or on all with 0.0.0.0. It is not encrypted."`
	GatewayName []string `env:"OSAGENT_GATEWAY_NAME" placeholder:"NAME" help:"Answer to this host name too, such as a proxy's."`
	Show        bool     `help:"Show the main window once the service is up."`
}

func (c serveCommand) Run(in invocation) error {
	reach, err := service.ParseReach(c.GatewayIP, c.GatewayPort, c.GatewayName)
	if err != nil {
		return usageError{err}
	}
	err = service.Run(in.ctx, service.Options{Dir: in.dir, Overrides: in.flags.overrides(), Reach: reach, Show: c.Show, Log: os.Stderr})
	if errors.Is(err, service.ErrRunning) && c.Show {
		return remote.ShowWindow(in.ctx, in.dir)
	}
	return err
}

type accessKeyCommand struct {
	Rotate bool `help:"Replace it, which signs out every browser."`
}

func (c accessKeyCommand) Run(in invocation) error {
	get := accesskey.Ensure
	if c.Rotate {
		get = accesskey.Rotate
	}
	key, err := get(in.dir)
	if err == nil {
		stdio.Say(key)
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

type quitCommand struct{}

func (quitCommand) Run(in invocation) error {
	if !remote.Running(in.dir) {
		stdio.Note("The service is not running.")
	}
	return remote.Quit(in.ctx, in.dir)
}

type restartCommand struct{}

func (restartCommand) Run(in invocation) error {
	err := remote.Restart(in.ctx, in.dir)
	if errors.Is(err, remote.ErrNoService) {
		return fmt.Errorf("%w; `osagent serve` starts it", err)
	}
	return err
}

type keeperCommand struct{}

func (keeperCommand) Run(in invocation) error { return engine.Keep(in.ctx, in.dir) }
