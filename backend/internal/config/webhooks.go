package config

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
)

// Webhooks says where their requests are taken.
type Webhooks struct {
	Address string `json:"address"`
}

var defaultWebhooks = Webhooks{Address: "127.0.0.1:18782"}

func (w Webhooks) check() error {
	host, port, _ := net.SplitHostPort(w.Address)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if ip, err := netip.ParseAddr(host); portErr != nil || number == 0 || host != "localhost" && (err != nil || ip.Zone() != "") {
		return fmt.Errorf("%q is not an IP address with a port; write one such as %s, or 0.0.0.0:18782 for other computers too", w.Address, defaultWebhooks.Address)
	}
	return nil
}
