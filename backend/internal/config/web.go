package config

import (
	"fmt"
	"slices"
	"strings"
)

// Search says who answers web_search.
type Search struct {
	Provider string `json:"provider"`
	// These take the place of the providers' own addresses. Each has its own, so that no key goes to another's.
	LinkupURL     string `json:"linkupUrl"`
	TavilyURL     string `json:"tavilyUrl"`
	DuckDuckGoURL string `json:"duckduckgoUrl"`
	SearXNGURL    string `json:"searxngUrl"`
}

// NoSearch is the provider with which the model has no web_search.
const NoSearch = "none"

var searchProviders = []string{"linkup", "tavily", "duckduckgo", "searxng"}

// URLOf returns the address that was set for a provider, if any.
func (s Search) URLOf(provider string) string {
	return map[string]string{"linkup": s.LinkupURL, "tavily": s.TavilyURL, "duckduckgo": s.DuckDuckGoURL, "searxng": s.SearXNGURL}[provider]
}

// CheckSearch reports whether text is a value of search.provider.
func CheckSearch(text string) error {
	if text != NoSearch && !slices.Contains(searchProviders, text) {
		return fmt.Errorf("%q is not a search provider; use %s or none", text, strings.Join(searchProviders, ", "))
	}
	return nil
}

func (s Search) check() (key string, err error) {
	for _, provider := range searchProviders {
		if address := s.URLOf(provider); address != "" && CheckURL(address) != nil {
			return "search." + provider + "Url", CheckURL(address)
		}
	}
	return "search.provider", CheckSearch(s.Provider)
}

// Browser says which one the model drives, and how.
type Browser struct {
	// Path is "" for the first that is found.
	Path    string `json:"path"`
	Visible bool   `json:"visible"`
}
