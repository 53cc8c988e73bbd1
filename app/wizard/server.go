package wizard

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

func (w Wizard) addServer(found survey) error {
	var options []console.Option
	for _, preset := range found.providers.Presets {
		options = append(options, console.Option{Title: preset.Title, Detail: preset.URL})
	}
	at, err := w.Console.Choose("Service", options, 0)
	if err != nil {
		return err
	}
	preset := found.providers.Presets[at]
	draft, keyIn, hint := protocol.ProviderDraft{Preset: preset.ID}, "", "paste it"
	if preset.KeyVariable == "" {
		hint = "Enter if it needs none"
		if draft.URL, err = w.askAddress(cmp.Or(preset.URL, found.setup.Endpoint)); err != nil {
			return err
		}
	} else if os.Getenv(preset.KeyVariable) != "" {
		keyIn = preset.KeyVariable
	}
	if draft.APIKey, err = w.askKey(preset.Title, keyIn, hint); err != nil {
		return err
	}
	return w.finishServer(draft)
}

func (w Wizard) askAddress(filled string) (string, error) {
	return w.Console.Ask(console.Question{Title: "Address", Filled: filled, Hint: "such as http://localhost:8080/v1"})
}

func (w Wizard) editServer(profiles []protocol.Provider) error {
	var options []console.Option
	for _, provider := range profiles {
		options = append(options, console.Option{Title: provider.Name, Detail: words.Dotted(provider.Model, provider.URL)})
	}
	at, err := w.Console.Choose("Provider", options, slices.IndexFunc(profiles, func(provider protocol.Provider) bool { return provider.InUse }))
	if err != nil {
		return err
	}
	provider := profiles[at]
	draft := protocol.ProviderDraft{Replaces: provider.Name, Model: provider.Model}
	if draft.Name, err = w.Console.Ask(console.Question{Title: "Name", Filled: provider.Name}); err != nil {
		return err
	}
	if draft.URL, err = w.askAddress(provider.URL); err != nil {
		return err
	}
	if draft.URL != provider.URL {
		provider.KeyIn = "" // it may have been for the old address
	}
	if draft.APIKey, err = w.askKey(draft.Name, provider.KeyIn, "Enter if it needs none"); err != nil {
		return err
	}
	return w.finishServer(draft)
}

// finishServer asks for the model, and again for whatever the test finds wrong. It saves only what works.
func (w Wizard) finishServer(draft protocol.ProviderDraft) error {
	profiles := w.Engine.Providers()
	try := func(label string, how func(context.Context, protocol.ProviderDraft) (protocol.Connection, error)) (result protocol.Connection, err error) {
		err = w.Console.Wait(label, func(ctx context.Context, _ func(string)) (err error) {
			result, err = how(ctx, draft)
			return cmp.Or(err, ctx.Err())
		})
		return result, err
	}
	for needsModel := true; ; {
		var result protocol.Connection
		var err error
		if needsModel {
			// A server that will not list its models may still answer, so only the test can fail it.
			if result, err = try("Asking for its models", profiles.Discover); err == nil && result.Problem == "" {
				draft.Model, err = w.askModel(result.Models, cmp.Or(draft.Model, result.Model))
				needsModel = false
			}
		}
		if err == nil {
			result, err = try("Testing", profiles.Test)
		}
		if err != nil {
			return err
		} else if result.Problem == "" {
			return w.saveServer(draft, result)
		}
		if draft, err = w.mend(draft, result); err != nil {
			return err
		}
	}
}

func (w Wizard) mend(draft protocol.ProviderDraft, result protocol.Connection) (_ protocol.ProviderDraft, err error) {
	if result.Field == "" {
		return draft, errors.New(result.Problem)
	}
	switch w.say(styled.Red, result.Problem); result.Field {
	case "url":
		if draft.URL, err = w.askAddress(result.URL); err == nil && draft.APIKey != "" && draft.URL != result.URL {
			draft.APIKey, err = w.askKey("that address", "", "Enter if it needs none") // the last was given for another
		}
	case "apiKey":
		draft.APIKey, err = w.askKey(result.URL, "", "paste it")
	case "model":
		draft.Model, err = w.askModel(result.Models, draft.Model)
		return draft, err
	default:
		var at int
		apis := []console.Option{{Title: "chat"}, {Title: "responses"}}
		at, err = w.Console.Choose("API", apis, 0)
		draft.API = apis[at].Title
	}
	return draft, err
}

func (w Wizard) askModel(listed []string, present string) (string, error) {
	var options []console.Option
	for _, name := range listed {
		options = append(options, console.Option{Title: name})
	}
	if len(listed) > 0 {
		usual := slices.Index(listed, present)
		if usual < 0 && present != "" {
			usual = len(listed)
		}
		at, err := w.Console.Choose("Its model", append(options, console.Option{Title: "Another", Detail: "type its name"}), usual)
		if err != nil {
			return "", err
		} else if at < len(listed) {
			return listed[at], nil
		}
	}
	return w.Console.Ask(console.Question{Title: "The model's name", Filled: present})
}

func (w Wizard) saveServer(draft protocol.ProviderDraft, result protocol.Connection) error {
	draft.URL, draft.Model, draft.API, draft.Use = result.URL, result.Model, result.API, true
	provider, err := w.Engine.Providers().Save(w.Console.Context(), draft)
	if err != nil {
		return err
	}
	for _, finding := range result.Findings {
		w.say(styled.Faint, finding)
	}
	for _, warning := range result.Warnings {
		w.say(styled.Yellow, warning)
	}
	w.say(styled.Green, words.InUse(provider))
	return nil
}
