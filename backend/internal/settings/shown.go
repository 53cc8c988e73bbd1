package settings

import (
	"cmp"
	"encoding/json"
	"strconv"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
)

// Shown returns those that a front end may show.
func (f File) Shown() (protocol.Settings, error) {
	saved, err := config.Load(f.Dir)
	if err != nil {
		return protocol.Settings{}, err
	}
	return saved.Shown()
}

// Hotkey returns the configured one, or the default if the settings cannot be read.
func (f File) Hotkey() string {
	saved, _ := config.Load(f.Dir)
	return cmp.Or(saved.Hotkey, config.Default().Hotkey)
}

// System is what has to agree to the settings that reach beyond OSagent.
type System interface {
	// TryHotkey says why keys cannot be the hotkey. It is asked before they are saved.
	TryHotkey(keys string) error
	// StartAtLogin tells the system. If that fails, the setting is put back.
	StartAtLogin(on bool) error
}

// Change saves values under the keys of protocol.Settings, all or none, and returns them all. Null removes a key.
func (f File) Change(values map[string]json.RawMessage, system System) (protocol.Settings, error) {
	if err := f.tryHotkey(values["hotkey"], system); err != nil {
		return protocol.Settings{}, err
	}
	before, err := f.Shown()
	if err == nil {
		err = config.SaveShown(f.Dir, values)
	}
	if err != nil {
		return protocol.Settings{}, err
	}
	defer f.Changed()
	after, err := f.Shown()
	if err == nil && after.StartAtLogin != before.StartAtLogin {
		if err = system.StartAtLogin(after.StartAtLogin); err != nil {
			_ = config.SaveShown(f.Dir, map[string]json.RawMessage{"desktop.startAtLogin": []byte(strconv.FormatBool(before.StartAtLogin))})
		}
	}
	return after, err
}

func (f File) tryHotkey(value json.RawMessage, system System) error {
	var keys string
	isText := json.Unmarshal(value, &keys) == nil // saving refuses what is not
	if keys = cmp.Or(keys, config.Default().Hotkey); !isText || keys == f.Hotkey() {
		return nil
	}
	return system.TryHotkey(keys)
}
