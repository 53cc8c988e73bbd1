package netguard

import (
	"context"
	"net/url"
	"slices"
	"strings"
)

// Leave is where one call may go.
type Leave struct {
	Network
	// Hosts are the public ones whose pages it may open, and Local the local endpoints.
	Hosts, Local []string
	// Onward lets a redirect lead to any public host. It is for an address that the user has
	// seen or that the model did not write, so that nothing can be hidden in it.
	Onward bool
	// All lifts every limit.
	All bool
}

type leaveKey struct{}

// With returns a context that carries a leave to a tool.
func With(ctx context.Context, leave Leave) context.Context {
	return context.WithValue(ctx, leaveKey{}, leave)
}

// Of returns the leave that a context carries, if it does.
func Of(ctx context.Context) (Leave, bool) {
	leave, given := ctx.Value(leaveKey{}).(Leave)
	return leave, given
}

// Admits reports whether a page's host is allowed. Where its name leads is checked when dialling.
func (l Leave) Admits(address *url.URL) bool {
	host := address.Hostname()
	if l.All || NamesLocal(host) {
		return l.admitsLocal(Endpoint(address))
	}
	return slices.ContainsFunc(l.Hosts, func(allowed string) bool {
		return strings.TrimPrefix(allowed, "www.") == strings.TrimPrefix(host, "www.")
	})
}

func (l Leave) admitsLocal(endpoint string) bool { return l.All || slices.Contains(l.Local, endpoint) }

// LocalError is the refusal of an endpoint that is local.
type LocalError struct{ Endpoint string }

func (e LocalError) Error() string {
	return e.Endpoint + " is on this computer or its network, which needs its own approval"
}
