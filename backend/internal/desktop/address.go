package desktop

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"osagent/backend/internal/netguard"
)

// schemeOf returns a URL's scheme in lower case. One letter is a Windows drive.
func schemeOf(name string) string {
	scheme, _, found := strings.Cut(strings.ToLower(name), ":")
	if !found || len(scheme) < 2 || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return ""
	}
	return scheme
}

func pathInURL(system, address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != "" && parsed.Host != "localhost" || !strings.HasPrefix(parsed.Path, "/") {
		return "", errors.New("that file: address is not one on this computer; give a path")
	}
	if system == "windows" && len(parsed.Path) > 2 && parsed.Path[2] == ':' {
		return parsed.Path[1:], nil
	}
	return parsed.Path, nil
}

// addressTarget allows only the web and mail, since any app can claim any other scheme.
func addressTarget(address string) (target, error) {
	scheme := schemeOf(address)
	if !slices.Contains([]string{"http", "https", "mailto"}, scheme) {
		return target{}, fmt.Errorf("only http, https and mailto addresses are opened, not %.40q", scheme+":")
	}
	parsed, err := url.Parse(strings.NewReplacer("\r", "%0D", "\n", "%0A").Replace(address))
	if err != nil {
		return target{}, fmt.Errorf("that is not a valid address: %w", errors.Unwrap(err))
	}
	if scheme == "mailto" {
		return mailTarget(parsed)
	}
	host, err := netguard.PlainHost(parsed.Hostname()) // so that a look-alike shows
	if err != nil || parsed.User != nil {
		return target{}, errors.New("a web address needs a valid host, with no user name or password before it")
	}
	parsed.Host = strings.TrimSuffix(net.JoinHostPort(host, parsed.Port()), ":")
	address = escapeRest(parsed.String())
	return target{operand: address, name: address, action: "open " + address + " in your browser", hosts: []string{host}}, nil
}

func mailTarget(parsed *url.URL) (target, error) {
	for field := range strings.FieldsFuncSeq(parsed.RawQuery, func(r rune) bool { return r == '&' || r == '?' }) {
		// Some mail programs attach any file that an address names.
		if name, _, _ := strings.Cut(strings.ToLower(field), "="); !slices.Contains([]string{"to", "cc", "bcc", "subject", "body"}, name) {
			return target{}, errors.New("a mailto address may set only to, cc, bcc, subject and body; write & as %26 and ? as %3F in them")
		}
	}
	address := escapeRest(parsed.String())
	return target{operand: address, name: address, action: "start an email in your mail app: " + address}, nil
}

// escapeRest leaves nothing that could end an argument, or expand, in a handler's command line.
func escapeRest(address string) string {
	var escaped strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"'`\\<>^|{}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return strings.ReplaceAll(escaped.String(), "$(", "$%28")
}
