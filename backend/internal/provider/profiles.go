package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/fault"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/secrets"
	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// errNoProfile means that no saved profile has the name.
var errNoProfile = fault.New(fault.Missing, "there is no such provider")

// Profiles is the saved servers of one data folder.
type Profiles struct {
	Dir datadir.Dir
	// Ledger, if set, keeps the calls that test one.
	Ledger ledger.Ledger
}

func (p Profiles) secrets() secrets.Store { return secrets.Store{Dir: p.Dir} }

// findProfile ignores case, as the settings file does, and returns the name as it is saved.
func findProfile(settings config.Config, name string) (string, config.Endpoint, error) {
	names := slices.Sorted(maps.Keys(settings.Providers))
	if i := slices.IndexFunc(names, func(saved string) bool { return strings.EqualFold(saved, name) }); i >= 0 {
		return names[i], settings.Providers[names[i]], nil
	}
	return "", config.Endpoint{}, fmt.Errorf("%w as %q; the saved ones are: %s", errNoProfile, name, cmp.Or(strings.Join(names, ", "), "none"))
}

func inUse(settings config.Config, name string) bool {
	return strings.EqualFold(settings.Model.Provider, name) && model.BaseURL(settings.Model.URL) == model.BaseURL(settings.Providers[name].URL)
}

// List returns the presets and the profiles. It makes no request.
func (p Profiles) List() (protocol.Providers, error) {
	settings, err := config.Load(p.Dir)
	list := protocol.Providers{Presets: presets}
	for _, name := range slices.Sorted(maps.Keys(settings.Providers)) {
		list.Providers = append(list.Providers, p.describe(name, settings.Providers[name], inUse(settings, name)))
	}
	return list, err
}

func (p Profiles) describe(name string, at config.Endpoint, used bool) protocol.Provider {
	return protocol.Provider{
		Name: name, Preset: cmp.Or(at.Preset, hostedPreset(at.URL).ID), URL: at.URL, Model: at.Name, API: cmp.Or(at.API, config.ChatAPI),
		KeyIn: keyPlace(p.secrets(), name, at), RemoteHost: remoteHost(at), InUse: used,
	}
}

// Save stores a draft, with its key apart from the settings. It makes no request.
func (p Profiles) Save(ctx context.Context, draft protocol.ProviderDraft) (protocol.Provider, error) {
	settings, err := config.Load(p.Dir)
	if err != nil {
		return protocol.Provider{}, err
	}
	e, _, err := complete(settings, draft)
	if err != nil {
		return protocol.Provider{}, err
	}
	name := cmp.Or(strings.TrimSpace(draft.Name), e.oldName, freeName(settings, e.Endpoint))
	if taken, _, missing := findProfile(settings, name); missing == nil && taken != e.oldName {
		return protocol.Provider{}, fmt.Errorf("there is already a provider named %q; edit that one, or choose another name", taken)
	}
	if err := config.CheckProfileName(name); err != nil {
		return protocol.Provider{}, err
	}
	if e.Name == "" {
		return protocol.Provider{}, errors.New("name the model to use")
	}
	if err := p.keepKey(ctx, name, e); err != nil {
		return protocol.Provider{}, err
	}
	changes := []config.Change{setProfile(name, e.Endpoint)}
	if e.oldName == name {
		changes = editProfile(name, e.old, e.Endpoint)
	} else if e.oldName != "" {
		changes = slices.Insert(changes, 0, config.Change{Key: "providers", Within: []string{e.oldName}})
	}
	used := draft.Use || e.inUse
	if e.inUse {
		settings.Model.Headers = nil // complete has taken them over
	}
	if used {
		settings.Providers = withProfile(settings.Providers, name, e.Endpoint)
		leaving, err := p.leave(ctx, settings)
		if err != nil {
			return protocol.Provider{}, err
		}
		changes = slices.Concat(changes, leaving, use(name, e.Endpoint))
	}
	if err := config.Save(p.Dir, changes...); err != nil {
		return protocol.Provider{}, err
	}
	if old := secretName(e.oldName, e.old); e.oldName != "" && old != secretName(name, e.Endpoint) {
		_, err = p.secrets().Set(ctx, old, "")
	}
	return p.describe(name, e.Endpoint, used), err
}

func (p Profiles) keepKey(ctx context.Context, name string, e edited) (err error) {
	value, secret := e.newKey, secretName(name, e.Endpoint)
	if e.keepsKey {
		if secretName(e.oldName, e.old) == secret {
			return nil
		}
		if value, err = p.secrets().Get(ctx, secretName(e.oldName, e.old)); err != nil {
			return err
		}
	}
	_, err = p.secrets().Set(ctx, secret, value)
	return err
}

func withProfile(profiles map[string]config.Endpoint, name string, at config.Endpoint) map[string]config.Endpoint {
	all := map[string]config.Endpoint{name: at}
	maps.Copy(all, profiles)
	return all
}

func setProfile(name string, at config.Endpoint) config.Change {
	value, _ := json.MarshalIndent(at, "    ", "  ") // text always encodes
	return config.Change{Key: "providers", Within: []string{name}, Value: value}
}

// editProfile changes only what differs, which keeps the user's comments and unknown keys.
func editProfile(name string, old, at config.Endpoint) (changes []config.Change) {
	set := func(value string, path ...string) {
		change := config.Set("providers", value)
		if change.Within = append([]string{name}, path...); value == "" {
			change.Value = nil
		}
		changes = append(changes, change)
	}
	for _, field := range [][3]string{
		{"name", old.Name, at.Name}, {"url", old.URL, at.URL}, {"apiKey", old.APIKey, at.APIKey}, {"api", old.API, at.API}, {"preset", old.Preset, at.Preset},
	} {
		if field[1] != field[2] {
			set(field[2], field[0])
		}
	}
	if len(at.Headers) == 0 {
		set("", "headers")
	}
	for _, header := range slices.Sorted(maps.Keys(at.Headers)) {
		if at.Headers[header] != old.Headers[header] {
			set(at.Headers[header], "headers", header)
		}
	}
	return changes
}

// freeName names a profile after its preset or its host.
func freeName(settings config.Config, at config.Endpoint) string {
	base := at.Preset
	if parsed, err := url.Parse(at.URL); err == nil && (base == "" || base == customPreset) {
		base = parsed.Host
	}
	for name, number := base, 2; ; name, number = fmt.Sprint(base, "-", number), number+1 {
		if _, _, missing := findProfile(settings, name); missing != nil {
			return name
		}
	}
}

// Remove deletes a profile and its key. If it was in use, the model on this computer takes over.
func (p Profiles) Remove(ctx context.Context, name string) error {
	settings, err := config.Load(p.Dir)
	if err != nil {
		return err
	}
	name, at, err := findProfile(settings, name)
	if err != nil {
		return err
	}
	changes := []config.Change{{Key: "providers", Within: []string{name}}}
	if inUse(settings, name) {
		changes = append(changes, use("", config.Default().Model.Endpoint)...)
	}
	if err := config.Save(p.Dir, changes...); err != nil {
		return err
	}
	_, err = p.secrets().Set(ctx, secretName(name, at), "")
	return err
}
