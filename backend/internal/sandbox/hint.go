package sandbox

import (
	"slices"
	"strings"
)

// Hint tells the model when a failed command's output looks like the sandbox's
// doing, so that it stops trying other spellings of the same thing.
func (p Policy) Hint(output string) string {
	view, err := p.View()
	if err != nil || view.Kind == None {
		return ""
	}
	output = strings.ToLower(output)
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
	}
	switch {
	case mentions("read-only file system") || view.Kind == Seatbelt && mentions("operation not permitted"):
		return "[Sandbox: " + view.readOnlyError("that").Error() + ".]"
	case mentions("operation not permitted", "eperm") && mentions("socket", "listen", "connect", ".sock"):
		return "[Sandbox: Unix sockets are not allowed. Use pipes, threads or TCP on 127.0.0.1.]"
	case !p.Network && mentions("could not resolve", "name resolution", "network is unreachable", "eai_again", "enotfound", "no such host"):
		return "[Sandbox: the network is off. The user can turn it on with sandbox.allowNetwork.]"
	}
	return ""
}
