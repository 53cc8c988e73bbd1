package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[providersCommand](setupGroup, "providers", "List, add, test and choose servers, such as Ollama or a hosted service.")
	completers["providers"] = func(in invocation) (found []candidate) {
		list, _ := in.profiles().List()
		for _, provider := range list.Providers {
			found = append(found, candidate{provider.Name, provider.Model})
		}
		return found
	}
}

type providersCommand struct {
	List   listProvidersCommand  `cmd:"" default:"withargs" help:"List the saved providers and the presets."`
	Add    addProviderCommand    `cmd:"" help:"Test a server, save it and use it. --model names its model."`
	Edit   editProviderCommand   `cmd:"" help:"Change a provider's address, key, name or --model."`
	Test   testProviderCommand   `cmd:"" help:"Send a provider one short request, and say what is wrong."`
	Models providerModelsCommand `cmd:"" help:"List a provider's models."`
	Use    useProviderCommand    `cmd:"" help:"Choose the provider that answers."`
	Remove removeProviderCommand `cmd:"" help:"Delete a provider and its key."`
}

func (in invocation) profiles() engine.Profiles { return engine.Profiles{Dir: in.dir} }

// testProvider goes through an engine, whose ledger has the call.
func (in invocation) testProvider(draft protocol.ProviderDraft) (result protocol.Connection, err error) {
	err = in.withEngine(false, func(e *engine.Engine) error {
		result, err = e.Providers().Test(in.ctx, draft)
		return err
	})
	return result, err
}

type listProvidersCommand struct {
	listing
}

func (c listProvidersCommand) Run(in invocation) error {
	list, err := in.profiles().List()
	if err != nil {
		return err
	} else if c.JSON {
		return stdio.JSON(list)
	}
	var table styled.Table
	table.Add(styled.Faint, "NAME", "MODEL", "ADDRESS", "KEY")
	for _, provider := range list.Providers {
		if provider.InUse {
			provider.Name += " (in use)"
		}
		table.Add(styled.Plain, provider.Name, provider.Model, provider.URL, cmp.Or(provider.KeyIn, "none"))
	}
	if len(list.Providers) == 0 {
		stdio.Say("No provider is saved.")
	} else {
		show(table)
		stdio.Say()
	}
	var presets []string
	for _, preset := range list.Presets {
		if preset.URL != "" {
			presets = append(presets, preset.ID)
		}
	}
	stdio.Say("`osagent providers add` takes an address, or one of: " + strings.Join(presets, ", ") + ".")
	return nil
}

type namedProvider struct {
	Name string `arg:"" complete:"providers" help:"A saved provider."`
}

type testProviderCommand struct {
	Name string `arg:"" complete:"providers" help:"A saved provider."`
	listing
}

func (c testProviderCommand) Run(in invocation) error {
	stdio.Note("Testing…")
	result, err := in.testProvider(protocol.ProviderDraft{Replaces: c.Name, Model: in.flags.Model})
	if err != nil {
		return err
	}
	if c.JSON {
		err = stdio.JSON(result)
	} else {
		sayConnection(result)
	}
	return cmp.Or(err, problemOf(result))
}

func sayConnection(result protocol.Connection) {
	for _, finding := range result.Findings {
		stdio.Say(finding)
	}
	for _, warning := range result.Warnings {
		stdio.Note(warning)
	}
}

// problemOf adds to a failed test the flag that mends it.
func problemOf(result protocol.Connection) error {
	if result.Problem == "" {
		return nil
	}
	text := result.Problem
	if flag := map[string]string{"url": "--url", "apiKey": "--key", "model": "--model", "api": "--api"}[result.Field]; flag != "" {
		text += " (See " + flag + ".)"
	}
	const mostListed = 40
	if listed := result.Models[:min(len(result.Models), mostListed)]; result.Field == "model" && len(listed) > 0 {
		text += "\nIt lists: " + strings.Join(listed, ", ")
		if more := len(result.Models) - len(listed); more > 0 {
			text += fmt.Sprintf(", and %d more", more)
		}
	}
	return errors.New(text)
}

type providerModelsCommand struct {
	namedProvider
	listing
}

func (c providerModelsCommand) Run(in invocation) error {
	result, err := in.profiles().Discover(in.ctx, protocol.ProviderDraft{Replaces: c.Name})
	if err = cmp.Or(err, problemOf(result)); err != nil {
		return err
	}
	if c.JSON {
		return stdio.JSON(append([]string{}, result.Models...))
	} else if len(result.Models) == 0 {
		stdio.Note("It lists no models. You can still name one with --model.")
	}
	for _, name := range result.Models {
		stdio.Say(name)
	}
	return nil
}

type useProviderCommand namedProvider

func (c useProviderCommand) Run(in invocation) error {
	provider, err := in.profiles().Save(in.ctx, protocol.ProviderDraft{Replaces: c.Name, Model: in.flags.Model, Use: true})
	if err == nil {
		stdio.Say(words.InUse(provider))
	}
	return err
}

type removeProviderCommand namedProvider

func (c removeProviderCommand) Run(in invocation) error {
	err := in.profiles().Remove(in.ctx, c.Name)
	if err == nil {
		stdio.Say("Removed " + c.Name + ".")
	}
	return err
}
