package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/protocol"
)

// providerFlags are what adding and editing a provider share.
type providerFlags struct {
	Name   string `placeholder:"NAME" help:"The name to save it under."`
	URL    string `name:"url" placeholder:"URL" help:"The server's address."`
	API    string `name:"api" placeholder:"API" help:"The protocol: chat or responses."`
	Key    bool   `help:"Ask for the API key, or read it from standard input."`
	NoTest bool   `help:"Save it without trying it."`
}

type addProviderCommand struct {
	Server string        `arg:"" help:"A preset, such as ollama or openai, or a server's address."`
	NoUse  bool          `help:"Save it, but keep the present model."`
	Flags  providerFlags `embed:""`
}

func (c addProviderCommand) Run(in invocation) error {
	draft := protocol.ProviderDraft{Preset: c.Server, URL: c.Flags.URL, Use: !c.NoUse}
	if strings.ContainsAny(c.Server, ".:/") {
		draft.Preset, draft.URL = "", c.Server
	}
	return c.Flags.save(in, draft)
}

type editProviderCommand struct {
	Name      string        `arg:"" complete:"providers" help:"A saved provider."`
	ForgetKey bool          `help:"Delete its key."`
	Flags     providerFlags `embed:""`
}

func (c editProviderCommand) Run(in invocation) error {
	return c.Flags.save(in, protocol.ProviderDraft{Replaces: c.Name, URL: c.Flags.URL, ForgetKey: c.ForgetKey})
}

func (f providerFlags) save(in invocation, draft protocol.ProviderDraft) (err error) {
	draft.Name, draft.API, draft.Model = f.Name, f.API, in.flags.Model
	if f.Key {
		if draft.APIKey, err = readKey(in.ctx); err != nil {
			return err
		}
	}
	if !f.NoTest && !draft.ForgetKey {
		if draft, err = tested(in, draft); err != nil {
			return err
		}
	}
	before, _ := in.profiles().List() // Save reports a failure
	provider, err := in.profiles().Save(in.ctx, draft)
	if err != nil {
		return err
	}
	hadKey := func(old protocol.Provider) bool {
		return strings.EqualFold(old.Name, draft.Replaces) && old.KeyIn != ""
	}
	if provider.KeyIn == "" && !draft.ForgetKey && slices.ContainsFunc(before.Providers, hadKey) {
		stdio.Note("Its key was for the old address, so it has none now. --key gives it one.")
	}
	where := map[string]string{"keyring": " Its key is in the system's keyring.", "file": " There is no keyring, so its key is in " + in.dir.Secrets() + ", which only you can read."}
	if stdio.Say("Saved " + provider.Name + "." + where[provider.KeyIn]); provider.InUse {
		stdio.Say(words.InUse(provider))
	}
	return nil
}

// tested returns the draft with the address and model that worked. A person is asked for a key that is missing.
func tested(in invocation, draft protocol.ProviderDraft) (protocol.ProviderDraft, error) {
	stdio.Note("Testing…")
	result, err := in.testProvider(draft)
	switch {
	case in.ctx.Err() != nil:
		return draft, errInterrupted
	case err != nil:
		return draft, err
	case result.Field == "apiKey" && draft.APIKey == "" && stdio.IsTerminal(os.Stdin):
		if draft.APIKey, err = readKey(in.ctx); err != nil {
			return draft, err
		}
		return tested(in, draft)
	case result.Problem != "":
		return draft, fmt.Errorf("%w\nNothing was saved", problemOf(result))
	}
	sayConnection(result)
	draft.URL, draft.Model, draft.API = result.URL, result.Model, result.API
	return draft, nil
}

// readKey keeps a key off the command line, where other programs and the shell's history would see it.
func readKey(ctx context.Context) (string, error) {
	key, _ := stdio.ReadSecret(ctx, "API key (not shown): ") // a failure shows as no key
	switch {
	case ctx.Err() != nil:
		return "", errInterrupted
	case key == "":
		return "", errors.New("no key was given, so nothing was saved")
	}
	return key, nil
}
