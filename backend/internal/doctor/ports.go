package doctor

import (
	"context"
	"fmt"
	"net"
	"net/url"

	"osagent/backend/internal/llama"
	"osagent/internal/datadir"
)

func isFree(port int) bool {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	return err == nil && listener.Close() == nil
}

func (p Patient) gatewayPort(context.Context) (detail, fix string) {
	if address, err := url.Parse(p.ServiceURL); err == nil && address.Port() != "" {
		return "The service is on " + address.Port() + ".", ""
	}
	if isFree(datadir.GatewayPort) {
		return fmt.Sprintf("%d is free.", datadir.GatewayPort), ""
	}
	return fmt.Sprintf("%d is taken by another program, so the service will use a free one.", datadir.GatewayPort),
		"If your scripts need a fixed port, end that program, or choose one with `osagent serve --gateway-port N`."
}

func (p Patient) modelPort(ctx context.Context) (detail, fix string) {
	wanted, ours := p.Settings.Model.Port, llama.NewClient(p.Dir).Port(ctx)
	switch {
	case ours != 0 && (wanted == 0 || wanted == ours):
		return fmt.Sprintf("llama-server is on %d.", ours), ""
	case wanted != 0 && isFree(wanted):
		return fmt.Sprintf("%d is free.", wanted), ""
	case wanted != 0:
		return fmt.Sprintf("%d is taken by another program.", wanted), "End that program, choose another with --port, or run `osagent config unset model.port`."
	case isFree(llama.UsualPort):
		return fmt.Sprintf("%d is free.", llama.UsualPort), ""
	}
	return fmt.Sprintf("%d is taken by another program, so llama-server will use a free one.", llama.UsualPort), ""
}
