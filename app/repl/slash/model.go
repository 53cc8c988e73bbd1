package slash

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"osagent/app/console"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/spelling"
)

// These are saved, as they are in the window.
func init() {
	register(
		command{name: "model", usage: "[NAME]", help: "Show or change the model or the provider", arguments: modelOptions, run: model},
		command{name: "search", usage: "[PROVIDER]", help: "Show or change who answers web searches", arguments: searchOptions, run: search},
	)
}

func profiles(env Env) []protocol.Provider {
	providers, _ := env.Engine.Providers().List() // choosing one reports a failure
	return providers.Providers
}

func modelOptions(env Env) (options []console.Option) {
	for _, name := range env.Engine.Status().ModelFiles {
		options = append(options, console.Option{Title: name, Detail: "installed"})
	}
	for _, provider := range profiles(env) {
		options = append(options, console.Option{Title: provider.Name, Detail: words.Dotted(provider.Model, provider.URL)})
	}
	return options
}

func model(env Env, name string) (err error) {
	switch {
	case name != "":
		err = useModel(env, name)
	case env.Console.Live():
		err = env.wizard().Model()
	default:
		defer env.say(console.MenuRows(modelOptions(env), -1, len(modelOptions(env)))...)
	}
	if err != nil {
		return err
	}
	return override(env, "Model", words.Model, nil)
}

// useModel takes a saved provider, a GGUF file, or another model of the server in use.
func useModel(env Env, name string) error {
	setup, _ := env.Engine.Setup() // choosing reports a failure
	choice := protocol.ModelChoice{File: words.Path(name)}
	switch {
	case slices.ContainsFunc(profiles(env), func(provider protocol.Provider) bool { return strings.EqualFold(provider.Name, name) }):
		choice = protocol.ModelChoice{Provider: name}
	case setup.Endpoint == "" || strings.HasSuffix(strings.ToLower(choice.File), ".gguf"):
	case env.Engine.Overrides().NamesModel(): // the server is the flags', which must not be saved
		return env.Engine.Override(func(o *engine.Overrides) { o.Model = name })
	default:
		if err := checkListed(env, setup, name); err != nil {
			return err
		}
		return env.Engine.Providers().SetModel(env.Console.Context(), name)
	}
	return env.wizard().Replacing(func() error { return env.Engine.ChooseModel(env.Console.Context(), choice) })
}

// checkListed lets any name pass if the server gives no list.
func checkListed(env Env, setup protocol.Setup, name string) error {
	return env.Console.Wait("Asking for its models", func(ctx context.Context, _ func(string)) error {
		found, _ := env.Engine.Providers().Discover(ctx, protocol.ProviderDraft{Replaces: setup.Provider, URL: setup.Endpoint})
		if len(found.Models) == 0 || slices.Contains(found.Models, name) || slices.Contains(found.Models, name+":latest") {
			return ctx.Err()
		}
		return fmt.Errorf("the server does not list %q%s `osagent config set model NAME` takes any name", name, cmp.Or(spelling.Hint(name, found.Models), "."))
	})
}

func searchOptions(env Env) []console.Option {
	options := []console.Option{{Title: "none"}}
	setup, _ := env.Engine.Search() // the providers are listed even if the settings are broken
	for _, provider := range setup.Providers {
		options = append(options, console.Option{Title: provider.ID})
	}
	return options
}

func search(env Env, id string) (err error) {
	switch id = strings.ToLower(id); {
	case id == "off":
		err = env.wizard().UseSearch("none")
	case id != "":
		err = env.wizard().UseSearch(id)
	case env.Console.Live():
		err = env.wizard().Search()
	}
	if err != nil {
		return err
	}
	return override(env, "Search", words.Search, nil)
}
