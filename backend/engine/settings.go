package engine

import (
	"context"
	"encoding/json"

	"osagent/backend/internal/config"
	"osagent/backend/internal/doctor"
	"osagent/backend/internal/settings"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// SettingsFile reads and changes any setting, one at a time.
type SettingsFile = settings.File

// Settings returns those that a front end may show.
func (e *Engine) Settings() (protocol.Settings, error) {
	saved, err := config.Load(e.dir)
	if err != nil {
		return protocol.Settings{}, err
	}
	return saved.Shown()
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

// Desktop is what a front door adds to a diagnosis.
type Desktop = doctor.Desktop

// Diagnose checks all that OSagent depends on. It needs no engine, since the fault may be that none opens.
func Diagnose(ctx context.Context, dir datadir.Dir, overrides Overrides, desktop Desktop) protocol.Diagnostics {
	patient := doctor.Patient{Dir: dir, Databases: databases(dir), Desktop: desktop}
	if patient.Settings, patient.SettingsProblem = config.Load(dir); patient.SettingsProblem == nil {
		patient.Settings, patient.SettingsProblem = overrides.apply(patient.Settings)
	}
	if patient.SettingsProblem != nil {
		patient.Settings = config.Default()
	}
	return patient.Examine(ctx)
}
