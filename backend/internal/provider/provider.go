// Package provider turns the model settings into a client: for the managed
// llama-server, or for an endpoint.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gguf"
	"osagent/backend/internal/llama"
	"osagent/backend/model"
	"osagent/internal/datadir"
)

// managedContext is asked of llama-server unless the user has set a size. A
// context's memory is taken up front, and 65,536 tokens would not fit in 8 GB.
const managedContext = 16384

// Model is a model that is ready to be connected to.
type Model struct {
	// Name is for people.
	Name string
	// RemoteHost is "" if the model runs on this machine.
	RemoteHost string

	chat    model.ChatConfig
	ceiling int
	// timeout bounds one call, and is 0 for none.
	timeout time.Duration
	// spec is nil for an endpoint.
	spec *llama.Spec
}

// Resolve checks that the configured model could be used. It starts nothing.
func Resolve(dir datadir.Dir, settings config.Config) (Model, error) {
	chosen := Model{ceiling: settings.Agent.ContextCeiling(), timeout: seconds(settings.Model.RequestTimeoutSeconds)}
	idle := seconds(settings.Model.StreamIdleSeconds)
	if !settings.Model.Managed() {
		chosen.Name, chosen.RemoteHost = settings.Model.Name, remoteHost(settings.Model.URL)
		chosen.chat = model.ChatConfig{
			URL: settings.Model.URL, Model: settings.Model.Name, APIKey: settings.Model.APIKey, IdleTimeout: idle,
			NoThinking: !settings.Agent.Thinking && chosen.RemoteHost == "", // hosted providers refuse the field
		}
		return chosen, nil
	}
	path, err := ModelFile(dir, settings)
	if err != nil {
		return Model{}, err
	}
	program, err := llama.FindServer(dir)
	if err != nil {
		return Model{}, err
	}
	chosen.Name = gguf.Title(path)
	chosen.chat = model.ChatConfig{URL: config.DefaultModelURL, Model: chosen.Name, NoThinking: !settings.Agent.Thinking, IdleTimeout: idle}
	spec := SpecFor(dir, path, settings)
	spec.Program, chosen.spec = program, &spec
	return chosen, nil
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
		Model: path, Projector: llama.FindProjector(dir, path), ContextSize: managedContext,
		ThinkingTokens: llama.AutomaticThinking, IdleUnload: seconds(settings.Model.IdleUnloadSeconds),
	}
	if size := settings.Agent.ContextWindowSize; size != nil {
		spec.ContextSize = *size
	}
	if tokens := settings.Agent.MaxThinkingTokens; tokens != nil {
		spec.ThinkingTokens = *tokens
	}
	return spec
}

func seconds(count int) time.Duration { return time.Duration(count) * time.Second }

func (m Model) client() model.Client {
	if m.timeout == 0 {
		return model.NewChat(m.chat)
	}
	return deadline{Client: model.NewChat(m.chat), limit: m.timeout}
}

// Connect returns the model's part of an agent: its client, its window and its way with
// tools. Whenever there is a wait, it tells onWait what for, and then "".
func (m Model) Connect(ctx context.Context, keeper *llama.Client, onWait func(string)) (agent.Config, error) {
	if m.spec == nil {
		return agent.Config{Client: m.client(), ContextWindow: m.ceiling}, nil
	}
	announced := make(chan struct{})
	slow := time.AfterFunc(150*time.Millisecond, func() {
		onWait("Loading " + m.Name)
		close(announced)
	})
	loaded, err := keeper.Load(ctx, *m.spec)
	if !slow.Stop() {
		<-announced
		onWait("")
	}
	m.chat.Transport, m.chat.Progress = keeper.Transport(*m.spec, false), true
	window := min(cmp.Or(loaded.ContextSize, m.ceiling), m.ceiling)
	return agent.Config{Client: narrated{m.client(), onWait}, ContextWindow: window, ToolsInPrompt: loaded.IgnoresTools}, err
}

func remoteHost(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	if host := parsed.Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return host
	}
	return ""
}

// Explain words a failed model call for the user, with the way out.
func Explain(err error) string {
	for _, known := range []struct {
		kind   error
		advice string
	}{
		{model.ErrUnreachable, "Check that the server is running, and its address."},
		{model.ErrUnauthorized, "Set the right one as model.apiKey or OSAGENT_API_KEY."},
		{model.ErrContextOverflow, "Start a new chat, send less, or give the model a larger context."},
		{model.ErrStreamCut, "Finished steps are saved; send a message to go on."},
		{agent.ErrEmptyReply, "Try again, or put the request another way."},
		{agent.ErrTruncated, "Ask it to go on, or for less at a time."},
	} {
		if errors.Is(err, known.kind) {
			return fmt.Sprintf("%s. %s", strings.TrimRight(err.Error(), "."), known.advice)
		}
	}
	return err.Error()
}
