package provider

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/model"
	"osagent/backend/protocol"
)

const nearbyTimeout = 1500 * time.Millisecond

// Nearby looks briefly for an Ollama and an LM Studio on this computer. It sends no key.
func (Profiles) Nearby(ctx context.Context) []protocol.Nearby {
	sought := []struct{ preset, variable string }{{"ollama", "OLLAMA_HOST"}, {"lmstudio", "OSAGENT_LMSTUDIO_HOST"}}
	found := make([]protocol.Nearby, len(sought))
	var group sync.WaitGroup
	for i, kind := range sought {
		preset, _ := presetNamed(kind.preset) // both are in the list
		address := loopbackURL(os.Getenv(kind.variable), preset.URL)
		if address == "" {
			continue
		}
		group.Go(func() {
			if server, err := inspect(ctx, model.Config{URL: address, Vendor: model.Vendor(preset.ID), Attempts: 1}, nearbyTimeout); err == nil {
				found[i] = protocol.Nearby{Preset: preset.ID, Title: preset.Title, URL: address, Models: chatModels(server.Models)}
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(found, func(server protocol.Nearby) bool { return server.URL == "" })
}

// loopbackURL reads a host as Ollama does, in which the scheme, the name and the port may each be
// left out. It returns the API's address, or "" if that is not on this computer.
func loopbackURL(host, usual string) string {
	if host = strings.Trim(host, " \"'"); host == "" {
		return usual
	}
	if ip := net.ParseIP(host); ip != nil && ip.To4() == nil {
		host = "[" + host + "]"
	}
	hasScheme := strings.Contains(host, "://")
	if !hasScheme {
		host = "http://" + host
	}
	address, err := url.Parse(host)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	name, port := strings.ToLower(address.Hostname()), address.Port()
	switch ip := net.ParseIP(name); {
	case name == "" || ip.IsUnspecified():
		name = "localhost"
	case name != "localhost" && !ip.IsLoopback():
		return ""
	}
	fallback := map[string]string{"http": "80", "https": "443"}[address.Scheme]
	if preset, err := url.Parse(usual); err == nil && !hasScheme {
		fallback = preset.Port()
	}
	path := strings.TrimSuffix(strings.TrimRight(address.EscapedPath(), "/"), "/v1")
	return address.Scheme + "://" + net.JoinHostPort(name, cmp.Or(port, fallback)) + path + "/v1"
}
