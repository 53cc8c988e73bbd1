package gate

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"osagent/backend/internal/config"
	"osagent/backend/internal/netguard"
	"osagent/backend/protocol"
)

// assessPages asks about the web addresses that the model wrote, since anything can be hidden in one.
func (p *passage) assessPages() error {
	for _, text := range p.effects.URLs {
		address, err := netguard.Parse(text)
		if err != nil {
			return err
		}
		host := address.Hostname()
		p.pages, p.intent.Hosts = append(p.pages, address), append(slices.Clip(p.intent.Hosts), host)
		switch reach := (protocol.Permission{Kind: protocol.ReachHost, Subject: host}); {
		case netguard.NamesLocal(host):
			p.need(local(address), "This would reach "+netguard.Endpoint(address)+", on this computer or its network.")
		case p.Policy == config.PolicyConfirm:
			p.need(reach, "This would reach "+host+". "+confirmReason)
		case !p.Given(address):
			p.need(reach, "This would open an address on "+host+" that neither you nor a search gave. Whatever is in the address is sent there.")
		}
	}
	return nil
}

func local(address *url.URL) protocol.Permission {
	return protocol.Permission{Kind: protocol.ReachLocal, Subject: netguard.Endpoint(address)}
}

// admitPages asks about names that lead somewhere local, and gives the call its leave. It
// comes after the first question, since looking up a name already sends that name out.
func (p *passage) admitPages(ctx context.Context) (context.Context, error) {
	leave := netguard.Leave{Network: p.Network, All: p.Policy == config.PolicyAll, Onward: len(p.pages) > 0}
	var needs []need
	for _, address := range p.pages {
		host := address.Hostname()
		leave.Hosts = append(leave.Hosts, host)
		leave.Onward = leave.Onward && (p.intent.DecidedBy == "user" || p.Given(address))
		if leave.All || netguard.NamesLocal(host) {
			continue
		}
		if number, isLocal := p.Network.LeadsTo(ctx, host); isLocal {
			needs = append(needs, need{local(address), fmt.Sprintf("%s leads to %s, on this computer or its network.", host, number)})
		}
	}
	if err := p.obtain("local-", needs); err != nil {
		return ctx, err
	}
	permissions := slices.Clone(p.intent.Permissions)
	for _, grant := range p.held {
		permissions = append(permissions, grant.Permission)
	}
	for _, permission := range permissions {
		switch permission.Kind {
		case protocol.ReachHost:
			leave.Hosts = append(leave.Hosts, permission.Subject)
		case protocol.ReachLocal:
			leave.Local = append(leave.Local, permission.Subject)
		}
	}
	return netguard.With(ctx, leave), nil
}
