// Package settings reads and changes config.json: one key at a time, by its own name or a short one, or as a window shows it.
package settings

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/provider"
	"osagent/internal/datadir"
	"osagent/internal/spelling"
)

const apiKey = "model.apiKey"

var shortNames = map[string]string{
	"endpoint": "model.url", "model": "model.name", "key": apiKey,
	"reasoning": "agent.reasoningEffort", "tools": "tools.policy", "max-tools": "agent.maxToolCalls",
}

// File is one data folder's saved settings. Flags and the environment play no part.
type File struct {
	Dir datadir.Dir
	// Changed is called after Change.
	Changed func()
}

// Setting is a key and its value.
type Setting = config.Setting

// Names returns all that Key takes.
func (File) Names() []string {
	names := slices.Sorted(maps.Keys(shortNames))
	for _, setting := range config.Default().Flat() {
		names = append(names, setting.Key)
	}
	return names
}

// Key returns the full name of a key.
func (f File) Key(name string) (string, error) {
	setting, err := f.find(config.Default().Flat(), name)
	return setting.Key, err
}

func (f File) find(all []Setting, name string) (Setting, error) {
	key := cmp.Or(shortNames[strings.ToLower(name)], name)
	if at := slices.IndexFunc(all, func(setting Setting) bool { return strings.EqualFold(setting.Key, key) }); at >= 0 {
		return all[at], nil
	}
	return Setting{}, fmt.Errorf("there is no setting %q%s", name, cmp.Or(spelling.Hint(name, f.Names()), "; `osagent config` lists them"))
}

// All returns every setting. In the place of a key is where it is kept, and of a header only its name.
func (f File) All() ([]Setting, error) {
	saved, err := config.Load(f.Dir)
	if err != nil {
		return nil, err
	}
	place := provider.Profiles{Dir: f.Dir}.KeyIn(saved)
	if saved.Model.APIKey = ""; place != "" {
		saved.Model.APIKey = "(hidden; in " + place + ")"
	}
	for name := range saved.Model.Headers {
		saved.Model.Headers[name] = "(hidden)"
	}
	return saved.Flat(), nil
}

// Get returns one of All.
func (f File) Get(name string) (Setting, error) {
	all, err := f.All()
	if err != nil {
		return Setting{}, err
	}
	return f.find(all, name)
}

// Set saves a value as it was typed. A key of "clear" deletes the key.
func (f File) Set(ctx context.Context, name, text string) error {
	setting, err := f.find(config.Default().Flat(), name)
	if err != nil {
		return err
	}
	profiles := provider.Profiles{Dir: f.Dir}
	switch text = strings.TrimSpace(text); setting.Key {
	case "model.url":
		return profiles.SetAddress(ctx, text)
	case "model.name":
		return profiles.SetModel(ctx, text)
	case apiKey:
		if text == "clear" {
			text = ""
		}
		return profiles.SetKey(ctx, text)
	}
	change, err := setting.Parse(text)
	if err != nil {
		return err
	}
	return config.Save(f.Dir, change)
}

// Unset brings back a key's default.
func (f File) Unset(ctx context.Context, name string) error {
	key, err := f.Key(name)
	switch {
	case err != nil:
		return err
	case key == "model.url" || key == apiKey:
		return f.Set(ctx, key, "")
	}
	return config.Save(f.Dir, config.Change{Key: key})
}
