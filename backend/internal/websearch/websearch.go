// Package websearch turns the search settings into a tool, and keeps the providers' keys.
package websearch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/netguard"
	"osagent/backend/internal/secrets"
	"osagent/backend/protocol"
	"osagent/backend/tools/web"
	"osagent/internal/datadir"
)

var providers = []protocol.SearchProvider{
	{ID: "linkup", Title: "Linkup", Note: "needs a key from linkup.so", KeyVariable: "LINKUP_API_KEY", KeyPage: "linkup.so"},
	{ID: "tavily", Title: "Tavily", Note: "needs a key from tavily.com", KeyVariable: "TAVILY_API_KEY", KeyPage: "tavily.com"},
	{ID: "duckduckgo", Title: "DuckDuckGo", Note: "needs no key, but often blocks programs"},
	{ID: "searxng", Title: "SearXNG", Note: "needs the address of your own server", SelfHosted: true},
}

func find(id string) (protocol.SearchProvider, bool) {
	for _, provider := range providers {
		if provider.ID == id {
			return provider, true
		}
	}
	return protocol.SearchProvider{}, false
}

// Override applies chosen, or else SEARCH_PROVIDER.
func Override(saved config.Search, chosen string) (config.Search, error) {
	chosen = cmp.Or(chosen, strings.ToLower(strings.TrimSpace(os.Getenv("SEARCH_PROVIDER"))))
	if chosen == "" || chosen == saved.Provider {
		return saved, nil
	}
	if err := config.CheckSearch(chosen); err != nil {
		return saved, fmt.Errorf("SEARCH_PROVIDER: %w", err)
	}
	saved.Provider = chosen
	return saved, nil
}

// Providers is the search services of one data folder.
type Providers struct{ Dir datadir.Dir }

func (p Providers) secrets() secrets.Store { return secrets.Store{Dir: p.Dir} }

func secretName(id string) string { return "search " + id }

// List says where each one's key is, without opening the keyring.
func (p Providers) List(settings config.Search) (list []protocol.SearchProvider) {
	for _, provider := range providers {
		if provider.KeyIn = string(p.secrets().Where(secretName(provider.ID))); os.Getenv(provider.KeyVariable) != "" {
			provider.KeyIn = provider.KeyVariable
		}
		provider.URL = settings.URLOf(provider.ID)
		list = append(list, provider)
	}
	return list
}

// Problem says why the model cannot search, or is "".
func (p Providers) Problem(settings config.Search) string {
	for _, provider := range p.List(settings) {
		switch {
		case provider.ID != settings.Provider:
		case provider.KeyVariable != "" && provider.KeyIn == "":
			return provider.Title + " has no API key; set " + provider.KeyVariable + ", or enter one in Settings under Tools or with /search " + provider.ID
		case provider.SelfHosted && provider.URL == "":
			return provider.Title + " has no address; enter one in Settings under Tools or with /search " + provider.ID
		default:
			return ""
		}
	}
	return "no search provider is chosen; /search picks one"
}

// Choose saves a provider or "none", with the key and the address that are given.
func (p Providers) Choose(ctx context.Context, choice protocol.SearchChoice) error {
	id, key := choice.Provider, strings.Trim(choice.Key, " \t\r\n\"'")
	_, err := config.Load(p.Dir)
	if err = cmp.Or(err, config.CheckSearch(id), config.CheckKey(key)); err != nil {
		return err
	}
	changes := []config.Change{config.Set("search.provider", id)}
	if choice.URL != "" && id != config.NoSearch {
		address := strings.TrimSpace(choice.URL)
		if bare, err := netguard.Parse(address); err == nil {
			address = bare.String()
		}
		if err := config.CheckURL(address); err != nil {
			return err
		}
		changes = append(changes, config.Set("search."+id+"Url", address))
	}
	if key != "" {
		if _, err := p.secrets().Set(ctx, secretName(id), key); err != nil {
			return err
		}
	}
	return config.Save(p.Dir, changes...)
}

// Options returns those of the tool, and whether search is on.
func (p Providers) Options(settings config.Search) (options web.SearchOptions, on bool) {
	provider, on := find(settings.Provider)
	return web.SearchOptions{Provider: provider.ID, URL: settings.URLOf(provider.ID), Key: func(ctx context.Context) (key string, err error) {
		if provider.KeyVariable == "" {
			return "", nil
		}
		if key = strings.TrimSpace(os.Getenv(provider.KeyVariable)); key == "" {
			key, err = p.secrets().Get(ctx, secretName(provider.ID))
		}
		if key == "" && err == nil {
			err = fmt.Errorf("tell the user that %s", p.Problem(settings))
		}
		return key, cmp.Or(err, config.CheckKey(key))
	}}, on
}
