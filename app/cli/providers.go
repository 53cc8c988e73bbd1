package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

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

type listProvidersCommand struct {
	JSON bool `name:"json" help:"Print the list as JSON."`
}

func (c listProvidersCommand) Run(in invocation) error {
	list, err := in.profiles().List()
	if err != nil {
		return err
	} else if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(list)
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tMODEL\tADDRESS\tKEY")
	for _, profile := range list.Profiles {
		if profile.InUse {
			profile.Name += " (in use)"
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", profile.Name, profile.Model, profile.URL, cmp.Or(profile.KeyIn, "none"))
	}
	if _ = table.Flush(); len(list.Profiles) == 0 {
		say("No provider is saved.")
	} else {
		say(text.String())
	}
	var presets []string
	for _, preset := range list.Presets {
		if preset.URL != "" {
			presets = append(presets, preset.ID)
		}
	}
	say("`osagent providers add` takes an address, or one of: " + strings.Join(presets, ", ") + ".")
	return nil
}

type namedProvider struct {
	Name string `arg:"" help:"A saved provider."`
}

type testProviderCommand struct {
	Name string `arg:"" help:"A saved provider."`
	JSON bool   `name:"json" help:"Print the result as JSON."`
}

func (c testProviderCommand) Run(in invocation) error {
	note("Testing…")
	result, err := in.profiles().Test(in.ctx, protocol.ProfileDraft{Replaces: c.Name, Model: in.overrides.Model})
	if err != nil {
		return err
	}
	if c.JSON {
		err = json.NewEncoder(os.Stdout).Encode(result)
	} else {
		sayConnection(result)
	}
	return cmp.Or(err, problemOf(result))
}

func sayConnection(result protocol.Connection) {
	for _, finding := range result.Findings {
		say(finding)
	}
	for _, warning := range result.Warnings {
		note(warning)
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

type providerModelsCommand namedProvider

func (c providerModelsCommand) Run(in invocation) error {
	result, err := in.profiles().Discover(in.ctx, protocol.ProfileDraft{Replaces: c.Name})
	if err = cmp.Or(err, problemOf(result)); err != nil {
		return err
	}
	if len(result.Models) == 0 {
		note("It lists no models. You can still name one with --model.")
	}
	for _, name := range result.Models {
		say(name)
	}
	return nil
}

type useProviderCommand namedProvider

func (c useProviderCommand) Run(in invocation) error {
	profile, err := in.profiles().Save(in.ctx, protocol.ProfileDraft{Replaces: c.Name, Model: in.overrides.Model, Use: true})
	if err == nil {
		sayInUse(profile)
	}
	return err
}

func sayInUse(profile protocol.Profile) {
	if profile.RemoteHost == "" {
		say("Now using " + profile.Model + ", on this computer.")
	} else {
		say("Now using " + profile.Model + ". Your messages, and all that the tools read, go to " + profile.RemoteHost + ".")
	}
}

type removeProviderCommand namedProvider

func (c removeProviderCommand) Run(in invocation) error {
	err := in.profiles().Remove(in.ctx, c.Name)
	if err == nil {
		say("Removed " + c.Name + ".")
	}
	return err
}
