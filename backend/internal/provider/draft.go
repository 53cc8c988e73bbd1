package provider

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// edited is a draft with its gaps filled.
type edited struct {
	config.Endpoint
	// oldName and old are those of the profile that it replaces, if any.
	oldName string
	old     config.Endpoint
	inUse   bool
	// newKey is one that was typed, and keepsKey says that the old one still holds.
	newKey   string
	keepsKey bool
}

// complete returns, with an error, the draft's field that it is about.
func complete(settings config.Config, draft protocol.ProviderDraft) (e edited, field string, err error) {
	if draft.Replaces != "" {
		if e.oldName, e.old, err = findProfile(settings, draft.Replaces); err != nil {
			return e, "", err
		}
		e.inUse, e.old.API = inUse(settings, e.oldName), cmp.Or(e.old.API, config.ChatAPI)
	}
	address := withScheme(strings.TrimSpace(draft.URL))
	preset := hostedPreset(cmp.Or(address, e.old.URL))
	if named := cmp.Or(draft.Preset, e.old.Preset); named != "" && preset.ID == customPreset {
		if preset, err = presetNamed(named); err != nil {
			return e, "", err
		}
	}
	if address = cmp.Or(address, e.old.URL, preset.URL); address == "" {
		return e, "url", errors.New("give the server's address, such as http://localhost:8080/v1")
	}
	e.Endpoint = config.Endpoint{URL: model.BaseURL(address), Name: cmp.Or(strings.TrimSpace(draft.Model), e.old.Name), Preset: preset.ID}
	if e.API = cmp.Or(draft.API, e.old.API, preset.API); draft.API == "" && draft.URL != "" && e.URL != strings.TrimRight(address, "/") {
		e.API = apiAt(address)
	}
	e.newKey = strings.TrimPrefix(strings.Trim(draft.APIKey, " \t\r\n\"'"), "Bearer ")
	if sameHost := origin(e.old.URL) == origin(e.URL); sameHost {
		e.Headers, e.keepsKey = e.old.Headers, e.newKey == "" && !draft.ForgetKey
		if e.inUse {
			e.Headers = inForce(settings).Headers
		}
	}
	if e.keepsKey {
		e.APIKey = e.old.APIKey
	}
	if field, err = e.Check(); err == nil {
		field, err = "apiKey", config.CheckKey(e.newKey)
	}
	switch field {
	case "name":
		field = "model"
	case "api":
		err = fmt.Errorf("the API %w", err)
	}
	return e, field, err
}

// withScheme takes "localhost:8080" and "api.example.com/v1" as people type them.
func withScheme(address string) string {
	host, _, _ := strings.Cut(address, "/")
	switch {
	case address == "" || strings.Contains(address, "://"):
		return address
	case strings.Contains(host, ":") && !strings.HasSuffix(host, ":443") && !strings.HasSuffix(host, ":8443") || host == "localhost":
		return "http://" + address
	}
	return "https://" + address
}
