// Package provider turns the model settings into a client, for the managed llama-server
// or for an endpoint, and keeps the profiles of endpoints.
package provider

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gguf"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/privacy"
	"osagent/backend/internal/secrets"
	"osagent/backend/model"
	"osagent/internal/datadir"
)

// managedContext is asked of llama-server and Ollama unless the user has set a size. A
// context's memory is taken up front, and 65,536 tokens would not fit in 8 GB.
const managedContext = 16384

// Model is a model that is ready to be connected to.
type Model struct {
	// Name is for people.
	Name string
	// RemoteHost is "" if the model runs on this machine.
	RemoteHost string
	// Priority is the requests' place in the managed model's queue.
	Priority llama.Priority
	// Meter, if set, is put around the transport of its replies.
	Meter func(http.RoundTripper) http.RoundTripper
	// Account is the one that its calls are kept under.
	Account ledger.Account

	// privacy is nil unless the filter covers the model, and filter is set by Connect.
	privacy *config.Privacy
	filter  *privacy.Filter

	client       model.Config
	api, profile string
	// ahead is nil unless InspectAhead has begun.
	ahead *inspection
	// key finds an endpoint's key, which may mean unlocking the keyring.
	key func(context.Context) (string, error)
	// ceiling is the largest window to use, and wanted the one to ask for.
	ceiling, wanted int
	// timeout bounds one call, and is 0 for none.
	timeout time.Duration
	// spec is nil for an endpoint.
	spec *llama.Spec
}

// Resolve checks that the configured model could be used. It starts nothing.
func Resolve(dir datadir.Dir, settings config.Config) (Model, error) {
	chosen := endpointModel(dir, settings)
	if !settings.Model.Managed() {
		if settings.Privacy.Covers(chosen.RemoteHost) {
			chosen.privacy = &settings.Privacy
		}
		return chosen, nil
	}
	path, err := ModelFile(dir, settings)
	if err != nil {
		return Model{}, err
	}
	spec := SpecFor(dir, path, settings)
	if spec.Program, err = llama.FindServer(dir); err != nil {
		return Model{}, err
	}
	chosen.Name, chosen.spec = gguf.Title(path), &spec
	chosen.client.Model, chosen.client.Vendor = chosen.Name, model.LlamaCpp
	return chosen, nil
}

func endpointModel(dir datadir.Dir, settings config.Config) Model {
	at := settings.Model
	at.Endpoint = inForce(settings)
	return Model{
		Name: at.Name, RemoteHost: remoteHost(at.Endpoint), api: at.API, profile: at.Provider,
		ceiling: settings.Agent.ContextCeiling(), wanted: wantedContext(settings), timeout: seconds(at.RequestTimeoutSeconds),
		client: model.Config{
			URL: model.BaseURL(at.URL), Model: at.Name, Vendor: vendorOf(at.Endpoint), Headers: at.Headers, NoStore: !at.Store,
			NoThinking: !settings.Agent.Thinking || settings.Agent.ReasoningEffort == "none", Effort: settings.Agent.ReasoningEffort,
			IdleTimeout: seconds(at.StreamIdleSeconds),
		},
		key: func(ctx context.Context) (string, error) {
			return key(ctx, secrets.Store{Dir: dir}, at.Provider, at.Endpoint, os.Getenv(keyVariable))
		},
	}
}

func wantedContext(settings config.Config) int {
	if size := settings.Agent.ContextWindowSize; size != nil {
		return *size
	}
	return managedContext
}

// ModelFile returns the path of the model that the managed server would run.
func ModelFile(dir datadir.Dir, settings config.Config) (string, error) {
	if settings.Model.Name == config.DefaultModelName {
		return llama.FindModel(dir, "")
	}
	return llama.FindModel(dir, settings.Model.Name)
}

// SpecFor says how the settings would have a model file run, by whichever program.
func SpecFor(dir datadir.Dir, path string, settings config.Config) llama.Spec {
	spec := llama.Spec{
		Model: path, Projector: llama.FindProjector(dir, path), ContextSize: wantedContext(settings), Port: settings.Model.Port,
		ThinkingTokens: llama.AutomaticThinking, IdleUnload: seconds(settings.Model.IdleUnloadSeconds),
	}
	if tokens := settings.Agent.MaxThinkingTokens; tokens != nil {
		spec.ThinkingTokens = *tokens
	}
	return spec
}

func seconds(count int) time.Duration { return time.Duration(count) * time.Second }

// Filtered reports whether its requests pass the privacy filter.
func (m Model) Filtered() bool { return m.privacy != nil }

// WithholdsImages reports whether the filter keeps them from it.
func (m Model) WithholdsImages() bool { return m.Filtered() && !m.privacy.SendImages }

// withClient completes an agent's setup with a client, whose calls go in the ledger.
func (m Model) withClient(setup agent.Config) agent.Config {
	setup.NoVision = setup.NoVision || m.WithholdsImages()
	server := ledger.Server{Model: m.client.Model, Local: runsHere(m.RemoteHost, m.client.Vendor)}
	if m.spec == nil {
		server.URL = m.client.URL
	}
	setup.Client = m.Account.Around(m.newClient(), server, ledger.Shape{ContextWindow: setup.ContextWindow, ToolsInPrompt: setup.ToolsInPrompt, NoVision: setup.NoVision})
	return setup
}

// runsHere is false for an unknown server on this computer, which may be a proxy to one that charges.
func runsHere(remoteHost string, vendor model.Vendor) bool {
	return remoteHost == "" && slices.Contains([]model.Vendor{model.LlamaCpp, model.Ollama, model.LMStudio, model.VLLM}, vendor)
}

func (m Model) newClient() (client model.Client) {
	m.client.Transport = ledger.Tap(m.client.Transport)
	if m.filter != nil {
		m.client.Transport = m.filter.Recording(m.client.Transport)
	}
	if m.Meter != nil {
		m.client.Transport = m.Meter(m.client.Transport)
	}
	switch {
	case m.api == config.ResponsesAPI:
		client = model.NewResponses(m.client)
	case m.client.Vendor == model.Ollama:
		client = model.NewOllamaChat(m.client)
	default:
		client = model.NewChat(m.client)
	}
	if m.filter != nil {
		client = m.filter.Around(client)
	}
	if m.timeout > 0 {
		return deadline{Client: client, limit: m.timeout}
	}
	return client
}

// Connect returns the model's part of an agent: its client, its window and its way with
// tools and images. Whenever there is a wait, it tells onWait what for, and then "".
func (m Model) Connect(ctx context.Context, keeper *llama.Client, memory *Memory, book privacy.Book, onWait func(string)) (setup agent.Config, err error) {
	if m.Filtered() {
		m.filter = book.Filter(*m.privacy, m.client.URL+" "+m.RemoteHost)
	}
	if m.spec != nil {
		announcing("Loading "+m.Name, onWait, func() { setup, err = m.connectManaged(ctx, keeper) })
	} else if announcing("Waiting for the keyring", onWait, func() { m.client.APIKey, err = m.key(ctx) }); err == nil {
		setup = m.connectEndpoint(ctx, memory)
	}
	setup.Client = narrated{setup.Client, onWait, min(cmp.Or(m.client.IdleTimeout/2, longSilence), longSilence)}
	return setup, err
}

func (m Model) connectManaged(ctx context.Context, keeper *llama.Client) (agent.Config, error) {
	loaded, err := keeper.Load(ctx, *m.spec, m.Priority)
	m.client.Transport = keeper.Transport(*m.spec, m.Priority)
	window := min(cmp.Or(loaded.ContextSize, m.ceiling), m.ceiling)
	return m.withClient(agent.Config{ContextWindow: window, ToolsInPrompt: loaded.IgnoresTools, NoVision: !loaded.Vision}), err
}

// announcing names the wait for work, if there is one to speak of.
func announcing(wait string, onWait func(string), work func()) {
	announced := make(chan struct{})
	slow := time.AfterFunc(250*time.Millisecond, func() {
		onWait(wait)
		close(announced)
	})
	if work(); !slow.Stop() {
		<-announced
		onWait("")
	}
}
