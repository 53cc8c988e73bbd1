package engine

import (
	"context"
	"encoding/json"

	"osagent/backend/internal/config"
	"osagent/backend/internal/doctor"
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

// Diagnose checks all that OSagent depends on. hotkeyProblem is nil in a process that holds no hotkey.
func (e *Engine) Diagnose(ctx context.Context, hotkeyProblem func() string) protocol.Diagnostics {
	patient := doctor.Patient{Dir: e.dir, HotkeyProblem: hotkeyProblem}
	if patient.Settings, patient.SettingsProblem = e.settings(); patient.SettingsProblem != nil {
		patient.Settings = config.Default()
	}
	return patient.Examine(ctx)
}
