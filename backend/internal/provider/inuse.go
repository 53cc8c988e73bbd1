package provider

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/llama"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// KeyIn says where the key of the server in use is, as protocol.Provider does.
func (p Profiles) KeyIn(settings config.Config) string {
	at, ownKey := inForce(settings), strings.TrimSpace(os.Getenv(keyVariable))
	place := keyPlace(p.secrets(), settings.Model.Provider, at)
	if ownKey != "" && (place == "" || at.APIKey == ownKey) {
		return keyVariable
	}
	return place
}

// SetAddress makes a server the one in use, without trying it. "" goes back to the managed model.
// The key and headers of the last one stay behind, in a profile.
func (p Profiles) SetAddress(ctx context.Context, address string) error {
	settings, err := config.Load(p.Dir)
	if err != nil {
		return err
	}
	name, chosen := "", config.Default().Model.Endpoint
	if address = withScheme(strings.TrimSpace(address)); address != "" && model.BaseURL(address) != config.DefaultModelURL {
		if err := config.CheckURL(address); err != nil {
			return err
		}
		if name, chosen = profileAt(settings, address); name == "" && origin(chosen.URL) == origin(settings.Model.URL) && !settings.Model.Managed() {
			return config.Save(p.Dir, config.Set("model.url", chosen.URL), config.Set("model.api", chosen.API)) // the key is for the host
		}
		if model.BaseURL(address) != strings.TrimRight(address, "/") {
			chosen.API = apiAt(address)
		}
		if chosen.Name == "" && !llama.IsModelFile(settings.Model.Name) {
			chosen.Name = settings.Model.Name
		}
		chosen.Name = cmp.Or(chosen.Name, config.DefaultModelName)
	}
	var leaving []config.Change
	if current := inForce(settings); hasOwnKey(current) || len(current.Headers) > 0 {
		if leaving, err = p.leave(ctx, settings); err != nil {
			return err
		}
	}
	return config.Save(p.Dir, append(leaving, use(name, chosen)...)...)
}

// SetModel names the model to use: a GGUF file, or one on the server in use. "" is the default.
func (p Profiles) SetModel(ctx context.Context, name string) error {
	settings, err := config.Load(p.Dir)
	if err != nil {
		return err
	} else if llama.IsModelFile(name) {
		return p.Choose(ctx, protocol.ModelChoice{File: name})
	}
	changes := []config.Change{config.Set("model.name", cmp.Or(name, config.DefaultModelName))}
	if profile, saved, missing := findProfile(settings, settings.Model.Provider); missing == nil && inUse(settings, profile) && name != "" {
		renamed := saved
		renamed.Name = name
		changes = append(changes, editProfile(profile, saved, renamed)...)
	}
	return config.Save(p.Dir, changes...)
}

// SetKey saves the key of the server in use, which becomes a profile if it is not one. "" deletes it.
func (p Profiles) SetKey(ctx context.Context, key string) error {
	settings, err := config.Load(p.Dir)
	switch {
	case err != nil || settings.Model.Managed() && key == "":
		return err
	case settings.Model.Managed():
		return errors.New("a key belongs to a server, and the model on this computer needs none; set the endpoint first")
	}
	at := inForce(settings)
	draft := protocol.ProviderDraft{Model: cmp.Or(at.Name, config.DefaultModelName), URL: at.URL, API: at.API, APIKey: key, ForgetKey: key == "", Use: true}
	if name, saved, missing := findProfile(settings, settings.Model.Provider); missing == nil && origin(saved.URL) == origin(at.URL) {
		draft.Replaces = name
	} else {
		if err := config.CheckKey(strings.TrimSpace(key)); err != nil {
			return err
		}
		draft.Replaces = freeName(settings, at)
		if err := config.Save(p.Dir, setProfile(draft.Replaces, at)); err != nil {
			return err
		}
	}
	// Without its own key, the server in use is wholly that profile.
	if err := config.Save(p.Dir, config.Set("model.provider", draft.Replaces), config.Set("model.apiKey", "")); err != nil {
		return err
	}
	_, err = p.Save(ctx, draft)
	return err
}
