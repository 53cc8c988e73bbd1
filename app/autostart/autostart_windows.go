package autostart

import (
	"errors"

	"golang.org/x/sys/windows/registry"

	"osagent/app/remote"
)

func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(use(key), key.Close())
}

func add(e entry) error {
	program, err := remote.Sibling("osagent-desktop")
	if err != nil {
		return err
	}
	return withRunKey(func(key registry.Key) error {
		if old, _, _ := key.GetStringValue(e.name()); old == e.runCommand(program) {
			return nil
		}
		return key.SetStringValue(e.name(), e.runCommand(program))
	})
}

func remove(e entry) error {
	return withRunKey(func(key registry.Key) error {
		if err := key.DeleteValue(e.name()); !errors.Is(err, registry.ErrNotExist) {
			return err
		}
		return nil
	})
}
