package service

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"osagent/internal/accesskey"
	"osagent/internal/datadir"
	"osagent/internal/display"
)

// Reach says where the gateway can be reached. The zero value is this computer alone.
type Reach struct {
	// IP is listened on besides 127.0.0.1, where the windows and commands always find it.
	IP netip.Addr
	// Port is nil for the default, which without an IP gives way to a free one if it is taken.
	Port *uint16
	// Names are as in gateway.Options.
	Names []string
}

// ParseReach reads what the user gave. A name may be a whole address, as copied from a browser.
func ParseReach(ip string, port *uint16, names []string) (reach Reach, err error) {
	if reach.Port = port; ip != "" {
		if reach.IP, err = netip.ParseAddr(strings.Trim(ip, "[]")); err != nil {
			return reach, fmt.Errorf("--gateway-ip takes one of this computer's IP addresses, or 0.0.0.0 for all, and not %q", ip)
		}
	}
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		whole := name
		if !strings.Contains(name, "://") {
			whole = "//" + name
		}
		address, err := url.Parse(whole)
		isOdd := func(r rune) bool { return r == '*' || r > '~' }
		if err != nil || address.Hostname() == "" || address.User != nil || strings.Trim(address.Path, "/") != "" || strings.ContainsFunc(address.Host, isOdd) {
			return reach, fmt.Errorf("--gateway-name takes a name such as nas.local or nas.local:8443, in ASCII and with no path or wildcard, and not %q", name)
		}
		// A browser leaves the usual ports out of an Origin.
		reach.Names = append(reach.Names, strings.TrimSuffix(strings.TrimSuffix(address.Host, ":443"), ":80"))
	}
	return reach, nil
}

func (r Reach) isForBrowsers() bool { return r.IP.IsValid() || len(r.Names) > 0 }

// prepareAccessKey makes one if browsers are expected, and anyhow refuses one that is unfit.
func (r Reach) prepareAccessKey(dir datadir.Dir) (err error) {
	if r.isForBrowsers() {
		_, err = accesskey.Ensure(dir)
	} else if accesskey.GivenBy() != "" {
		_, err = accesskey.Read(dir)
	}
	return err
}

// notes is what the log says of how to get in.
func (r Reach) notes(port uint16) (notes []string) {
	if r.IP.IsValid() && !r.IP.IsLoopback() {
		notes = append(notes, fmt.Sprintf("It also listens on %s, without encryption: keep that to a network that you trust, or put a TLS proxy in front.", netip.AddrPortFrom(r.IP, port)))
	}
	if name := accesskey.GivenBy(); name != "" {
		notes = append(notes, "A browser signs in with the access key from "+name+".")
	} else if r.isForBrowsers() || !display.Present() {
		notes = append(notes, "A browser signs in with the key that `osagent access-key` prints.")
	}
	return notes
}

// listen returns listeners that have one port.
func (r Reach) listen() ([]net.Listener, error) {
	loopback, port := netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(datadir.GatewayPort)
	if r.Port != nil {
		port = *r.Port
	}
	ip := cmp.Or(r.IP.Unmap(), loopback)
	first, err := listenOn(ip, port)
	if err != nil && r.Port == nil && !r.isForBrowsers() {
		first, err = listenOn(ip, 0) // another user's OSagent may have it; clients read the port from the data folder
	}
	if err != nil {
		return nil, err
	} else if ip == loopback || ip.IsUnspecified() {
		return []net.Listener{first}, nil
	}
	second, err := listenOn(loopback, portOf(first))
	if err != nil {
		_ = first.Close()
		return nil, err
	}
	return []net.Listener{first, second}, nil
}

func listenOn(ip netip.Addr, port uint16) (net.Listener, error) {
	network := "tcp"
	if ip.Is4() {
		network = "tcp4" // or 0.0.0.0 would take IPv6 too
	}
	listener, err := net.Listen(network, netip.AddrPortFrom(ip, port).String())
	if err != nil && ip.IsLoopback() {
		return nil, fmt.Errorf("%w; choose another with --gateway-port", err)
	} else if err != nil {
		return nil, fmt.Errorf("%w; choose another with --gateway-ip or --gateway-port", err)
	}
	return listener, nil
}

func portOf(listener net.Listener) uint16 { return listener.Addr().(*net.TCPAddr).AddrPort().Port() }
