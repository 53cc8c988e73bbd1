package repl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"osagent/app/console"
	"osagent/app/wizard"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/spelling"
)

// These are saved, as they are in the window.
func init() {
	register(
		command{name: "model", usage: "[NAME]", help: "Show or change the model or the provider", arguments: (*session).modelOptions, run: (*session).model},
		command{name: "search", usage: "[PROVIDER]", help: "Show or change who answers web searches", arguments: (*session).searchOptions, run: (*session).search},
	)
}

func (s *session) wizard() wizard.Wizard { return wizard.Wizard{Console: s.console, Engine: s.engine} }

func (s *session) profiles() []protocol.Provider {
	providers, _ := s.engine.Providers().List() // choosing one reports a failure
	return providers.Providers
}

func (s *session) modelOptions() (options []console.Option) {
	for _, name := range s.engine.Status().ModelFiles {
		options = append(options, console.Option{Title: name, Detail: "installed"})
	}
	for _, provider := range s.profiles() {
		options = append(options, console.Option{Title: provider.Name, Detail: words.Dotted(provider.Model, provider.URL)})
	}
	return options
}

func (s *session) model(name string) (err error) {
	switch {
	case name != "":
		err = s.useModel(name)
	case s.console.Live():
		err = s.wizard().Model()
	default:
		defer s.say(console.MenuRows(s.modelOptions(), -1, len(s.modelOptions()))...)
	}
	if err != nil {
		return err
	}
	return s.override("Model", words.Model, nil)
}

// useModel takes a saved provider, a GGUF file, or another model of the server in use.
func (s *session) useModel(name string) error {
	s.refresh()
	choice := protocol.ModelChoice{File: words.Path(name)}
	switch {
	case slices.ContainsFunc(s.profiles(), func(provider protocol.Provider) bool { return strings.EqualFold(provider.Name, name) }):
		choice = protocol.ModelChoice{Provider: name}
	case s.setup.Endpoint == "" || strings.HasSuffix(strings.ToLower(choice.File), ".gguf"):
	case s.engine.Overrides().NamesModel(): // the server is the flags', which must not be saved
		return s.engine.Override(func(o *engine.Overrides) { o.Model = name })
	default:
		if err := s.checkListed(name); err != nil {
			return err
		}
		return s.engine.Providers().SetModel(s.ctx, name)
	}
	return s.wizard().Replacing(func() error { return s.engine.ChooseModel(s.ctx, choice) })
}

// checkListed lets any name pass if the server gives no list.
func (s *session) checkListed(name string) error {
	return s.console.Wait("Asking for its models", func(ctx context.Context, _ func(string)) error {
		found, _ := s.engine.Providers().Discover(ctx, protocol.ProviderDraft{Replaces: s.setup.Provider, URL: s.setup.Endpoint})
		if len(found.Models) == 0 || slices.Contains(found.Models, name) || slices.Contains(found.Models, name+":latest") {
			return ctx.Err()
		}
		return fmt.Errorf("the server does not list %q%s `osagent config set model NAME` takes any name", name, cmp.Or(spelling.Hint(name, found.Models), "."))
	})
}

func (s *session) searchOptions() []console.Option {
	options := []console.Option{{Title: "none"}}
	setup, _ := s.engine.Search() // the providers are listed even if the settings are broken
	for _, provider := range setup.Providers {
		options = append(options, console.Option{Title: provider.ID})
	}
	return options
}

func (s *session) search(id string) (err error) {
	switch id = strings.ToLower(id); {
	case id == "off":
		err = s.wizard().UseSearch("none")
	case id != "":
		err = s.wizard().UseSearch(id)
	case s.console.Live():
		err = s.wizard().Search()
	}
	if err != nil {
		return err
	}
	return s.override("Search", words.Search, nil)
}
