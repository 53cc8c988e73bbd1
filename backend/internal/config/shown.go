package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

func shownKeys() (keys []string) {
	for field := range reflect.TypeFor[protocol.Settings]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}

// Shown returns the settings that a front end may see.
func (c Config) Shown() (shown protocol.Settings, err error) {
	flat := map[string]json.RawMessage{}
	for _, setting := range c.Flat() {
		flat[setting.Key] = setting.Value
	}
	whole, err := json.Marshal(flat)
	if err != nil {
		return shown, err
	}
	return shown, json.Unmarshal(whole, &shown)
}

// SaveShown is Save for the keys of protocol.Settings alone. Null removes a key, so that its default applies.
func SaveShown(dir datadir.Dir, values map[string]json.RawMessage) error {
	var changes []Change
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(shownKeys(), key) {
			return fmt.Errorf("%q cannot be changed here; the keys are %s", key, strings.Join(shownKeys(), ", "))
		}
		change := Change{Key: key, Value: values[key]}
		if strings.TrimSpace(string(change.Value)) == "null" {
			change.Value = nil
		}
		changes = append(changes, change)
	}
	return Save(dir, changes...)
}
