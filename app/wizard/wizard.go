// Package wizard sets OSagent up in a terminal. Each step starts from the present
// settings, and saves as soon as it is done.
package wizard

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// Wizard asks on a console. Its steps fail with console.ErrBack or console.ErrCancelled if the user leaves them.
type Wizard struct {
	Console *console.Console
	Engine  *engine.Engine
}

func (w Wizard) say(style styled.Style, text string) {
	w.Console.Aside(w.Console.Wrapped(style, text)...)
}

// IsFirstRun reports whether nothing has been set up or there is no model, and no flag names one.
func (w Wizard) IsFirstRun() bool {
	setup, err := w.Engine.Setup()
	_, missing := os.Stat(w.Engine.Dir().Config())
	return err == nil && !w.Engine.Overrides().NamesModel() && (setup.Model == "" || missing != nil)
}

// Run goes through all the steps.
func (w Wizard) Run() error {
	if _, err := w.Engine.Settings().Shown(); err != nil {
		return err
	}
	w.say(styled.Bold, "Set up OSagent")
	for {
		if err := w.Model(); err != nil {
			return err
		}
		if err := w.Search(); !errors.Is(err, console.ErrBack) {
			if err == nil {
				w.say(styled.Faint, "Saved in "+words.Tilde(w.Engine.Dir().Config())+". `osagent --config` opens this again.")
			}
			return err
		}
	}
}

// Search asks which provider answers web searches, if any.
func (w Wizard) Search() error {
	setup, err := w.Engine.Search()
	if err != nil {
		return err
	}
	providers := append([]protocol.SearchProvider{{ID: "none", Title: "None", Note: "no query leaves this computer"}}, setup.Providers...)
	var options []console.Option
	for _, provider := range providers {
		if provider.KeyIn != "" {
			provider.Note = "its key is " + words.KeyPlace(provider.KeyIn)
		}
		options = append(options, console.Option{Title: provider.Title, Detail: provider.Note})
	}
	for {
		present := slices.IndexFunc(providers, func(provider protocol.SearchProvider) bool { return provider.ID == setup.Provider })
		at, err := w.Console.Choose("Web search", options, present)
		if err != nil {
			return err
		}
		if err = w.useSearch(providers[at], true); !w.mayRetry(err) {
			return err
		}
	}
}

// UseSearch chooses a provider by its id, and asks for a key or an address only if it lacks one.
func (w Wizard) UseSearch(id string) error {
	setup, _ := w.Engine.Search() // choosing reports a broken file
	chosen := protocol.SearchProvider{ID: id}
	for _, provider := range setup.Providers {
		if provider.ID == id {
			chosen = provider
		}
	}
	return w.useSearch(chosen, false)
}

func (w Wizard) useSearch(provider protocol.SearchProvider, revise bool) (err error) {
	choice := protocol.SearchChoice{Provider: provider.ID}
	if provider.KeyVariable != provider.KeyIn && (revise || provider.KeyIn == "") {
		if choice.Key, err = w.askKey(provider.Title, provider.KeyIn, "paste it from "+provider.KeyPage); err != nil {
			return err
		} else if cmp.Or(choice.Key, provider.KeyIn) == "" {
			return errors.New(provider.Title + " needs a key; enter one, or set " + provider.KeyVariable)
		}
	}
	if provider.SelfHosted && (revise || provider.URL == "") {
		if choice.URL, err = w.Console.Ask(console.Question{Title: "Address of " + provider.Title, Hint: "such as http://localhost:8888", Filled: provider.URL}); err != nil {
			return err
		} else if cmp.Or(choice.URL, provider.URL) == "" {
			return errors.New(provider.Title + " needs an address")
		}
	}
	return w.Engine.ChooseSearch(w.Console.Context(), choice)
}

func (w Wizard) askKey(service, keyIn, hint string) (string, error) {
	if keyIn != "" {
		hint = "Enter keeps the one " + words.KeyPlace(keyIn)
	}
	return w.Console.Ask(console.Question{Title: "API key for " + service, Hint: hint, Secret: true})
}

// mayRetry shows a step's failure, and reports whether to offer the menu again.
func (w Wizard) mayRetry(err error) bool {
	if err == nil || errors.Is(err, console.ErrCancelled) {
		return false
	}
	if !errors.Is(err, console.ErrBack) {
		w.say(styled.Red, err.Error())
	}
	return true
}
