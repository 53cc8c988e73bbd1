package wizard

import (
	"context"
	"slices"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

// way is one line of the menu of models.
type way struct {
	console.Option
	take func() error
}

// survey is all that there is to choose from.
type survey struct {
	setup     protocol.Setup
	models    protocol.Models
	providers protocol.Providers
	nearby    []protocol.Nearby
}

func (w Wizard) survey() (found survey, err error) {
	err = w.Console.Wait("Looking at this computer", func(ctx context.Context, _ func(string)) (err error) {
		if found.setup, err = w.Engine.Setup(); err != nil {
			return err
		}
		if found.providers, err = w.Engine.Providers().List(); err != nil {
			return err
		}
		found.nearby = w.Engine.Providers().Nearby(ctx)
		found.models, err = w.Engine.Models().Overview(ctx)
		return err
	})
	return found, err
}

// Model asks which model answers, and gets it ready.
func (w Wizard) Model() error {
	for first := true; ; first = false {
		found, err := w.survey()
		if err != nil {
			return err
		}
		if first {
			w.say(styled.Faint, words.Machine(found.models.Machine))
		}
		ways := slices.Concat(w.readyWays(found), w.newWays(found))
		options := make([]console.Option, len(ways))
		for i, next := range ways {
			options[i] = next.Option
		}
		at, err := w.Console.Choose("Model", options, 0)
		if err != nil {
			return err
		}
		if err := ways[at].take(); !w.mayRetry(err) {
			return err
		}
	}
}

// Replacing sets aside the model of the flags, if choose succeeds.
func (w Wizard) Replacing(choose func() error) error {
	before := w.Engine.Overrides()
	_ = w.Engine.Override(func(o *engine.Overrides) { o.Model, o.ModelURL, o.Provider = "", "", "" }) // less cannot be wrong
	err := choose()
	if err != nil {
		_ = w.Engine.Override(func(o *engine.Overrides) { *o = before })
	}
	return err
}

func (w Wizard) way(title, detail string, choose func() error) way {
	return way{console.Option{Title: title, Detail: detail}, func() error { return w.Replacing(choose) }}
}

// readyWays need no download and no key. The present model comes first.
func (w Wizard) readyWays(found survey) (ways []way) {
	if setup := found.setup; setup.Model != "" {
		ways = append(ways, way{console.Option{Title: "Keep " + setup.Model, Detail: setup.Endpoint}, func() error { return nil }})
	}
	for _, model := range found.models.Installed {
		if model.Problem == "" && (!model.InUse || found.setup.Model == "") {
			ways = append(ways, w.way(model.Title, words.Dotted("installed", needs(model)), func() error { return w.useFile(found.models, model.Name) }))
		}
	}
	for _, provider := range found.providers.Providers {
		if !provider.InUse || w.Engine.Overrides().NamesModel() {
			ways = append(ways, w.way(provider.Name, words.Dotted(provider.Model, provider.URL), func() error {
				return w.Engine.ChooseModel(w.Console.Context(), protocol.ModelChoice{Provider: provider.Name})
			}))
		}
	}
	for _, server := range found.nearby {
		saved := func(provider protocol.Provider) bool { return provider.URL == server.URL }
		if len(server.Models) > 0 && !slices.ContainsFunc(found.providers.Providers, saved) {
			ways = append(ways, w.way(server.Title, "running here, with "+words.Count(len(server.Models), "model"), func() error {
				return w.finishServer(protocol.ProviderDraft{Preset: server.Preset, URL: server.URL})
			}))
		}
	}
	return ways
}

func needs(model protocol.LocalModel) string {
	if !model.Fits {
		return "needs " + prose.Size(model.MemoryBytes) + " of memory: too large"
	}
	return prose.Size(model.MemoryBytes) + " of memory · about " + words.Count(max(int(model.TokensPerSecond+0.5), 1), "token") + "/s"
}

func (w Wizard) newWays(found survey) (ways []way) {
	for _, download := range found.models.Downloads {
		ways = append(ways, w.way("Go on downloading", words.Arrived(download), func() error { return w.fetch(download) }))
	}
	for _, model := range found.models.Catalogue {
		title := "Download " + model.Title
		if model.Recommended && model.Fits {
			title += " (advised)"
		}
		ways = append(ways, w.way(title, words.Dotted(prose.Size(model.Bytes), needs(model)), func() error { return w.download(found.models, model.Name) }))
	}
	ways = append(ways,
		w.way("Download another", "any GGUF model on "+found.models.Hub, func() error {
			source, err := w.Console.Ask(console.Question{Title: "Model to download", Hint: "owner/repo, owner/repo:QUANT, or its address"})
			if err != nil {
				return err
			}
			return w.download(found.models, source)
		}),
		w.way("A GGUF file", "one that you have", func() error {
			path, err := w.Console.Ask(console.Question{Title: "Path of the GGUF file"})
			if err != nil {
				return err
			}
			return w.useFile(found.models, words.Path(path))
		}),
		w.way("A server or hosted service", "Ollama, OpenAI, Anthropic, Locai and others", func() error { return w.addServer(found) }),
	)
	if len(found.providers.Providers) > 0 {
		ways = append(ways, w.way("Edit a saved provider", "its address, key, model or name", func() error { return w.editServer(found.providers.Providers) }))
	}
	if found.setup.Model == "" {
		ways = append(ways, way{console.Option{Title: "Later", Detail: "/model asks again"}, func() error { return nil }})
	}
	return ways
}
