package netguard_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"osagent/backend/internal/netguard"
	"osagent/backend/internal/netguard/nettest"
	"osagent/internal/testenv"
)

var written = map[string]string{
	"Example.COM/a?b=c d":                "https://example.com/a?b=c%20d",
	"example.com/?next=http://x":         "https://example.com/?next=http://x",
	"<https://bücher.example.:443/>":     "https://xn--bcher-kva.example/",
	"localhost:3000":                     "http://localhost:3000",
	"http://[::ffff:10.0.0.1]:080/":      "http://10.0.0.1/",
	"http://①②⑦.0.0.1/":                  "http://127.0.0.1/",
	"http://[::1]/":                      "http://[::1]/",
	"http://2130706433/":                 "",
	"http://0x7f.1/":                     "",
	"http://127.1/":                      "",
	"https://bank.example@evil.example/": "",
	"file:///etc/passwd":                 "",
	"javascript:alert(1)":                "",
	"http://a.example:99999/":            "",
}

func TestAnAddressHasOneForm(t *testing.T) {
	for text, want := range written {
		if address, err := netguard.Parse(text); err != nil && want != "" || err == nil && address.String() != want {
			t.Errorf("%s gives %v, %v", text, address, err)
		}
	}
}

func FuzzAParsedAddressKeepsItsEndpoint(f *testing.F) {
	for text := range written {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if address, err := netguard.Parse(text); err == nil && len(text) < 1000 {
			if again, err := netguard.Parse(address.String()); err != nil || netguard.Endpoint(again) != netguard.Endpoint(address) {
				t.Errorf("%q became %v and then %v, %v", text, address, again, err)
			}
		}
	})
}

func get(t *testing.T, leave netguard.Leave, address string) (string, error) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	testenv.Must(t, err)
	response, err := leave.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func TestANameThatLeadsSomewhereLocalIsNotDialled(t *testing.T) {
	for number, local := range map[string]bool{
		"127.0.0.2": true, "10.1.2.3": true, "172.31.0.1": true, "192.168.0.1": true, "169.254.1.1": true, "0.0.0.0": true, "100.64.0.1": true, "224.0.0.1": true,
		"::1": true, "::": true, "fe80::1%eth0": true, "fd00::1": true, "::ffff:127.0.0.1": true, "64:ff9b::a00:1": true, "2002:c0a8:1::": true,
		"203.0.113.7": false, "2001:db8::1": false, "64:ff9b::cb00:7107": false,
	} {
		leave, dialled := netguard.Leave{Network: nettest.New(t, nil), Local: []string{"a.example:81"}}, false
		leave.Resolve = func(context.Context, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("203.0.113.1"), netip.MustParseAddr(number)}, nil
		}
		leave.Dial = func(context.Context, netip.AddrPort) (net.Conn, error) { dialled = true; return nil, io.EOF }
		_, err := get(t, leave, "http://a.example/")
		if _, refused := errors.AsType[netguard.LocalError](err); refused != local || dialled == local {
			t.Errorf("%s: dialled %v, %v", number, dialled, err)
		}
		if _, _ = get(t, leave, "http://a.example:81/"); !dialled {
			t.Errorf("%s was refused though approved", number)
		}
	}
}

func TestTheUsersProxyIsUsedButHidesNothingLocal(t *testing.T) {
	var asked []string
	leave := netguard.Leave{Network: nettest.New(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked = append(asked, fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header.Get("Proxy-Authorization")))
	}))}
	leave.Proxy = nil
	for name, value := range map[string]string{"HTTP_PROXY": "http://proxy.lan:3128", "HTTPS_PROXY": "http://u:p@proxy.lan:3128", "NO_PROXY": "direct.example"} {
		t.Setenv(name, value)
	}
	for _, address := range []string{"http://a.example/x", "http://direct.example/y"} {
		_, err := get(t, leave, address)
		testenv.Must(t, err)
	}
	secure, _ := netguard.Parse("a.example")
	tunnel, err := leave.Tunnel(t.Context(), secure)
	testenv.Must(t, err)
	defer func() { _ = tunnel.Close() }()
	if _, err := get(t, leave, "http://nas.lan/"); !errors.Is(err, netguard.LocalError{Endpoint: "nas.lan:80"}) {
		t.Error(err)
	}
	if got := strings.Join(asked, "|"); got != "GET http://a.example/x |GET /y |CONNECT a.example:443 Basic dTpw" {
		t.Error(got)
	}
}
