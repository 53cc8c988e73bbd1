// Package netguard keeps the requests that a model makes to the hosts that it was allowed, and
// off this computer and its network, wherever a name or a redirect leads.
package netguard

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

const longestURL = 16 << 10

// Parse reads a web address, with or without its scheme. Its host comes out in the one form by which it is judged.
func Parse(text string) (*url.URL, error) {
	text = strings.Trim(text, " \t\r\n<>\"")
	if len(text) > longestURL {
		return nil, errors.New("the address is longer than 16 KB")
	}
	scheme, rest, _ := strings.Cut(text, ":")
	bare := !strings.HasPrefix(rest, "//") || strings.ContainsAny(scheme, "/?")
	if bare {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, errors.New("give a web address that starts with https:// or http://")
	} else if address.User != nil {
		return nil, errors.New("an address cannot have a user name or a password in it")
	}
	host, err := PlainHost(address.Hostname())
	if err != nil {
		return nil, err
	}
	if bare && NamesLocal(host) {
		address.Scheme = "http"
	}
	port, err := strconv.ParseUint(cmp.Or(address.Port(), usualPort(address)), 10, 16)
	if err != nil {
		return nil, fmt.Errorf("%s is not a port", address.Port())
	}
	address.Host = strings.TrimSuffix(net.JoinHostPort(host, strconv.FormatUint(port, 10)), ":"+usualPort(address))
	address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20")
	return address, nil
}

// PlainHost returns the one spelling by which a host is shown, allowed and reached.
func PlainHost(written string) (string, error) {
	if number, err := netip.ParseAddr(written); err == nil {
		return number.Unmap().WithZone("").String(), nil
	}
	host, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(written)
	host = strings.TrimSuffix(host, ".")
	if number, err := netip.ParseAddr(host); err == nil {
		return number.String(), nil
	}
	// Some resolvers and proxies take 2130706433 or 0x7f.1 for 127.0.0.1.
	last := host[strings.LastIndex(host, ".")+1:]
	odd := strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x")
	if err != nil || odd || !utf8.ValidString(written) || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return "", fmt.Errorf("%.100q is not a host's name or address", written)
	}
	return host, nil
}

func usualPort(address *url.URL) string {
	if address.Scheme == "https" {
		return "443"
	}
	return "80"
}

// Endpoint is an address's host and port, for which a local one is approved.
func Endpoint(address *url.URL) string {
	return net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), usualPort(address)))
}

// Site is the part of a host's name that someone registered, as example.co.uk is of www.example.co.uk.
func Site(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	site, _ := publicsuffix.EffectiveTLDPlusOne(host)
	return cmp.Or(site, host)
}

// NamesLocal reports whether a host is local by its very text.
func NamesLocal(host string) bool {
	number, err := netip.ParseAddr(host)
	return err == nil && isLocal(number) || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func isLocal(number netip.Addr) bool {
	number = number.Unmap().WithZone("")
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(number) }
	switch bytes := number.As16(); {
	case within("64:ff9b::/96") || within("::/96"): // these carry an IPv4 address
		return isLocal(netip.AddrFrom4([4]byte(bytes[12:])))
	case within("2002::/16"):
		return isLocal(netip.AddrFrom4([4]byte(bytes[2:6])))
	}
	return !number.IsGlobalUnicast() || number.IsPrivate() ||
		slices.ContainsFunc([]string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "240.0.0.0/4", "168.63.129.16/32", "fec0::/10", "64:ff9b:1::/48"}, within)
}
