package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"osagent/app/hotkey"
	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/backend/engine"
)

func init() {
	register[configCommand](setupGroup, "config", "Show or change one setting.")
	completers["settings"] = func(in invocation) []candidate { return candidates(in.settings().Names()...) }
}

type configCommand struct {
	Get   getSettingCommand   `cmd:"" help:"Print a setting, or all of them. A key is never printed."`
	Set   setSettingCommand   `cmd:"" help:"Save a setting."`
	Unset unsetSettingCommand `cmd:"" help:"Bring back a setting's default."`
	Short shortSettingCommand `cmd:"" default:"withargs" hidden:""`
}

func (configCommand) Help() string {
	return "A setting is a key of config.json, such as sandbox.allowNetwork, or one of: endpoint, model, key, reasoning, tools, max-tools. Get and set may be left out."
}

func (in invocation) settings() engine.SettingsFile { return engine.SettingsFile{Dir: in.dir} }

// keyOf takes an unknown name for wrong usage.
func (in invocation) keyOf(name string) (string, error) {
	key, err := in.settings().Key(name)
	if err != nil {
		return "", usageError{err}
	}
	return key, nil
}

type getSettingCommand struct {
	Name string `arg:"" optional:"" complete:"settings" help:"The setting."`
	listing
}

func (c getSettingCommand) Run(in invocation) error {
	if c.Name == "" {
		return c.all(in)
	}
	if _, err := in.keyOf(c.Name); err != nil {
		return err
	}
	setting, err := in.settings().Get(c.Name)
	if err != nil {
		return err
	} else if c.JSON {
		return stdio.JSON(setting.Value)
	}
	stdio.Say(setting.Text())
	return nil
}

func (c getSettingCommand) all(in invocation) error {
	all, err := in.settings().All()
	if err != nil {
		return err
	}
	var table styled.Table
	values := map[string]json.RawMessage{}
	for _, setting := range all {
		values[setting.Key] = setting.Value
		table.Field(setting.Key, styled.Plain.Line(setting.Text()))
	}
	if c.JSON {
		return stdio.JSON(values)
	}
	show(table)
	return nil
}

type setSettingCommand struct {
	Name  string  `arg:"" complete:"settings" help:"The setting."`
	Value *string `arg:"" optional:"" help:"Its value. Leave out a key's, to be asked for it; clear deletes the key."`
}

func (c setSettingCommand) Run(in invocation) error {
	key, err := in.keyOf(c.Name)
	var value string
	switch {
	case err != nil:
	case c.Value == nil && key == "model.apiKey":
		value, err = readKey(in.ctx)
	case c.Value == nil:
		err = usageError{fmt.Errorf("give a value, as in `osagent config set %s VALUE`", c.Name)}
	case key == "hotkey":
		value, err = *c.Value, hotkey.Check(*c.Value)
	case key == "model.name":
		value = absoluteIfFile(*c.Value)
	default:
		value = *c.Value
	}
	if err == nil {
		err = in.settings().Set(in.ctx, key, value)
	}
	if err != nil {
		return err
	}
	return in.confirmSetting(key)
}

func (in invocation) confirmSetting(key string) error {
	setting, err := in.settings().Get(key)
	if err != nil {
		return errors.New("that is saved, but " + err.Error())
	}
	stdio.Note(key + " is now " + cmp.Or(setting.Text(), "not set"))
	return nil
}

type unsetSettingCommand struct {
	Name string `arg:"" complete:"settings" help:"The setting."`
}

func (c unsetSettingCommand) Run(in invocation) error {
	key, err := in.keyOf(c.Name)
	if err == nil {
		err = in.settings().Unset(in.ctx, key)
	}
	if err != nil {
		return err
	}
	return in.confirmSetting(key)
}

// shortSettingCommand is get or set, by whether there is a value.
type shortSettingCommand struct {
	Name  string  `arg:"" optional:"" complete:"settings"`
	Value *string `arg:"" optional:""`
	listing
}

func (c shortSettingCommand) Run(in invocation) error {
	if c.Value == nil {
		return getSettingCommand{c.Name, c.listing}.Run(in)
	}
	return setSettingCommand{c.Name, c.Value}.Run(in)
}
