package provider

import (
	"context"
	"errors"
	"maps"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Choose makes a GGUF file or a saved profile the model in use.
func (p Profiles) Choose(ctx context.Context, choice protocol.ModelChoice) error {
	settings, err := config.Load(p.Dir)
	if err != nil {
		return err
	}
	local := config.Default()
	name, chosen := "", local.Model.Endpoint
	switch {
	case (choice.File == "") == (choice.Provider == ""):
		return errors.New("give either a GGUF file or a provider's name")
	case choice.File != "":
		chosen.Name = strings.Trim(choice.File, ` "'`) // as "Copy as path" leaves it
		local.Model.Name = chosen.Name
		_, err = Resolve(p.Dir, local)
	default:
		name, chosen, err = findProfile(settings, choice.Provider)
	}
	if err != nil {
		return err
	}
	leaving, err := p.leave(ctx, settings)
	if err != nil {
		return err
	}
	return config.Save(p.Dir, append(leaving, use(name, chosen)...)...)
}

// leave turns a server that was set by hand into a profile, so that choosing another loses
// neither its address, its headers nor its key.
func (p Profiles) leave(ctx context.Context, settings config.Config) ([]config.Change, error) {
	current := settings.Model.Endpoint
	name, saved, missing := findProfile(settings, settings.Model.Provider)
	isSaved := missing == nil && model.BaseURL(saved.URL) == model.BaseURL(current.URL) && (!hasOwnKey(current) || current.APIKey == saved.APIKey)
	current = inForce(settings)
	switch {
	case settings.Model.Managed():
		return nil, nil
	case isSaved:
		kept := saved
		kept.Headers = current.Headers
		return editProfile(name, saved, kept), nil
	}
	name = freeName(settings, current)
	if hasOwnKey(current) {
		if _, err := p.secrets().Set(ctx, secretName(name, current), current.APIKey); err != nil {
			return nil, err
		}
	}
	current.APIKey = ""
	return []config.Change{setProfile(name, current)}, nil
}

// inForce is the model's settings, over the key and headers that are written in its profile.
func inForce(settings config.Config) config.Endpoint {
	at := settings.Model.Endpoint
	_, saved, missing := findProfile(settings, settings.Model.Provider)
	if missing != nil || origin(saved.URL) != origin(at.URL) {
		return at
	}
	if !hasOwnKey(at) && hasOwnKey(saved) {
		at.APIKey = saved.APIKey
	}
	if len(saved.Headers) > 0 {
		at.Headers = maps.Clone(saved.Headers)
		maps.Copy(at.Headers, settings.Model.Headers)
	}
	return at
}

// use copies a profile to the model's settings. Its key and headers stay behind, since a
// copy would go stale, and would follow an edited model.url to another host.
func use(profile string, at config.Endpoint) []config.Change {
	if profile != "" {
		at.APIKey = ""
	}
	changes := []config.Change{config.Set("model.url", at.URL), config.Set("model.name", at.Name), config.Set("model.apiKey", at.APIKey)}
	for _, optional := range [][2]string{{"model.provider", profile}, {"model.preset", at.Preset}, {"model.api", at.API}} {
		change := config.Set(optional[0], optional[1])
		if optional[1] == "" || change.Key == "model.api" && at.API == config.ChatAPI {
			change.Value = nil
		}
		changes = append(changes, change)
	}
	return append(changes, config.Change{Key: "model.headers"})
}
