package provider

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/llama"
	"osagent/backend/model"
)

// Override applies --provider, --model-url, --model and OSAGENT_API_KEY to the saved settings.
// A saved key, header or name never goes to another address than the one it was saved for.
func Override(settings config.Config, profile, url, name string) (config.Model, error) {
	chosen, ownKey := settings.Model, strings.TrimSpace(os.Getenv(keyVariable))
	switch {
	case profile != "":
		var err error
		if chosen.Provider, chosen.Endpoint, err = findProfile(settings, profile); err != nil {
			return settings.Model, err
		}
	case url != "" && model.BaseURL(url) != model.BaseURL(chosen.URL):
		chosen.Provider, chosen.Endpoint = profileAt(settings, url)
	case url == "" && llama.IsModelFile(name):
		chosen.Provider, chosen.Endpoint = "", config.Default().Model.Endpoint
	}
	chosen.Name = cmp.Or(name, chosen.Name, config.DefaultModelName)
	if chosen.Managed() {
		if info, err := os.Stat(name); err == nil && !info.IsDir() {
			if path, err := filepath.Abs(name); err == nil {
				chosen.Name = path
			}
		}
	} else if ownKey != "" && (url != "" || chosen.Provider == "") {
		chosen.APIKey = ownKey
	}
	return chosen, nil
}

// profileAt returns the first profile with this address, or else an endpoint without one.
func profileAt(settings config.Config, url string) (string, config.Endpoint) {
	for _, name := range slices.Sorted(maps.Keys(settings.Providers)) {
		if saved := settings.Providers[name]; model.BaseURL(saved.URL) == model.BaseURL(url) {
			return name, saved
		}
	}
	return "", config.Endpoint{URL: model.BaseURL(url), API: apiAt(url)}
}

// apiAt goes by the end of an endpoint's full address, or else by its service.
func apiAt(url string) string {
	switch url = strings.TrimRight(url, "/ "); {
	case strings.HasSuffix(url, "/responses"):
		return config.ResponsesAPI
	case strings.HasSuffix(url, "/chat/completions"):
		return config.ChatAPI
	}
	return hostedPreset(url).API
}
