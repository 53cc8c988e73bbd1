package cli

import (
	"errors"
	"os"

	"osagent/app/remote"
	"osagent/app/service"
)

type serveCommand struct {
	GatewayPort *uint16 `placeholder:"N" help:"Listen on this port; 0 picks a free one. The default is 18780."`
	Show        bool    `help:"Show the main window once the service is up."`
}

func (c serveCommand) Run(in invocation) error {
	err := service.Run(in.ctx, service.Options{Dir: in.dir, Overrides: in.overrides, Port: c.GatewayPort, Show: c.Show, Log: os.Stderr})
	if errors.Is(err, service.ErrRunning) && c.Show {
		return remote.ShowWindow(in.ctx, in.dir)
	}
	return err
}

type toggleCommand struct{}

func (toggleCommand) Run(in invocation) error { return remote.ToggleOverlay(in.ctx, in.dir) }
