package provider

import (
	"cmp"
	"context"
	"os"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/secrets"
	"osagent/backend/model"
)

const keyVariable = "OSAGENT_API_KEY"

// secretName ties a key to its profile's host, so that it never follows an edited address elsewhere.
func secretName(profile string, at config.Endpoint) string {
	return "provider " + strings.ToLower(profile) + " at " + origin(model.BaseURL(at.URL))
}

func hasOwnKey(at config.Endpoint) bool { return at.APIKey != "" && at.APIKey != config.DefaultAPIKey }

// keyPlace says where key would find one, without opening the keyring.
func keyPlace(store secrets.Store, profile string, at config.Endpoint) string {
	if hasOwnKey(at) {
		return "config.json"
	}
	if place := store.Where(secretName(profile, at)); place != secrets.Nowhere {
		return string(place)
	}
	if variable := hostedPreset(at.URL).KeyVariable; os.Getenv(variable) != "" {
		return variable
	}
	return ""
}

// key returns the first of: one in the settings, the profile's saved one, that in the service's
// own environment variable, and fallback, which may well be meant for another server.
func key(ctx context.Context, store secrets.Store, profile string, at config.Endpoint, fallback string) (string, error) {
	if hasOwnKey(at) {
		return at.APIKey, nil
	}
	var saved string
	var err error
	if profile != "" {
		saved, err = store.Get(ctx, secretName(profile, at))
	}
	if found := strings.TrimSpace(cmp.Or(saved, os.Getenv(hostedPreset(at.URL).KeyVariable), fallback)); found != "" {
		return found, config.CheckKey(found)
	}
	return at.APIKey, err
}
