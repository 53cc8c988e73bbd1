package engine

import (
	"encoding/json"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
)

// Settings returns those that a front end may show.
func (e *Engine) Settings() (protocol.Settings, error) {
	settings, err := config.Load(e.dir)
	if err != nil {
		return protocol.Settings{}, err
	}
	return settings.Shown()
}

// ChangeSettings saves values under the keys of protocol.Settings, all or none. Null removes a key.
func (e *Engine) ChangeSettings(values map[string]json.RawMessage) error {
	return e.announce(protocol.SettingsChanged, config.SaveShown(e.dir, values))
}

// NewHotkey returns the hotkey that ChangeSettings would put in the present one's place, if any.
func (e *Engine) NewHotkey(values map[string]json.RawMessage) (keys string, changes bool) {
	if json.Unmarshal(values["hotkey"], &keys) != nil {
		return "", false
	}
	if keys == "" {
		keys = config.Default().Hotkey
	}
	return keys, keys != e.Hotkey()
}
