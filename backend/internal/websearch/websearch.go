// Package websearch turns the search settings into a tool, and keeps the providers' keys.
package websearch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/secrets"
	"osagent/backend/protocol"
	"osagent/backend/tools/web"
	"osagent/internal/datadir"
)

var providers = []protocol.SearchProvider{
	{ID: "linkup", Title: "Linkup", KeyVariable: "LINKUP_API_KEY", KeyPage: "linkup.so"},
	{ID: "tavily", Title: "Tavily", KeyVariable: "TAVILY_API_KEY", KeyPage: "tavily.com"},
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
func (p Providers) List() (list []protocol.SearchProvider) {
	for _, provider := range providers {
		if provider.KeyIn = string(p.secrets().Where(secretName(provider.ID))); os.Getenv(provider.KeyVariable) != "" {
			provider.KeyIn = provider.KeyVariable
		}
		list = append(list, provider)
	}
	return list
}

// Problem says why the model cannot search, or is "".
func (p Providers) Problem(settings config.Search) string {
	for _, provider := range p.List() {
		if provider.ID == settings.Provider && provider.KeyIn == "" {
			return provider.Title + " has no API key; set " + provider.KeyVariable + ", or enter one with /search " + provider.ID
		} else if provider.ID == settings.Provider {
			return ""
		}
	}
	return "no search provider is chosen; /search picks one"
}

// Choose saves a provider or "none" and, if one is given, its key.
func (p Providers) Choose(ctx context.Context, id, key string) error {
	key = strings.Trim(key, " \t\r\n\"'")
	_, err := config.Load(p.Dir)
	if err = cmp.Or(err, config.CheckSearch(id), config.CheckKey(key)); err != nil {
		return err
	}
	if key != "" {
		if _, err := p.secrets().Set(ctx, secretName(id), key); err != nil {
			return err
		}
	}
	return config.Save(p.Dir, config.Set("search.provider", id))
}

// Options returns those of the tool, and whether search is on.
func (p Providers) Options(settings config.Search) (options web.SearchOptions, on bool) {
	provider, on := find(settings.Provider)
	return web.SearchOptions{Provider: provider.ID, URL: settings.URLOf(provider.ID), Key: func(ctx context.Context) (key string, err error) {
		if key = strings.TrimSpace(os.Getenv(provider.KeyVariable)); key == "" {
			key, err = p.secrets().Get(ctx, secretName(provider.ID))
		}
		if key == "" && err == nil {
			err = fmt.Errorf("tell the user that %s", p.Problem(settings))
		}
		return key, cmp.Or(err, config.CheckKey(key))
	}}, on
}
