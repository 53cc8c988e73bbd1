package provider

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/model"
)

const (
	inspectTimeout = 5 * time.Second
	// smallWindow is what Ollama and LM Studio load a model with, unless they are told otherwise.
	smallWindow = 4096
	// remembered is how long what was learnt of a server is trusted.
	remembered = 10 * time.Minute
)

// Memory keeps what this process has learnt of servers. The zero value is ready to use.
type Memory struct {
	mutex  sync.Mutex
	learnt map[[2]string]lesson
}

// lesson is what a server has said, when asked or in a refusal.
type lesson struct {
	until    time.Time
	server   *model.Server
	window   int
	noVision bool
}

// update returns the lesson on a model as change leaves it.
func (m *Memory) update(of model.Config, change func(*lesson)) lesson {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.learnt == nil {
		m.learnt = map[[2]string]lesson{}
	}
	known := m.learnt[[2]string{of.URL, of.Model}]
	if time.Now().After(known.until) {
		known = lesson{until: time.Now().Add(remembered)}
	}
	change(&known)
	m.learnt[[2]string{of.URL, of.Model}] = known
	return known
}

// learning notes what a client's refusals teach, to spare the next run from them.
type learning struct {
	model.Client
	memory *Memory
	of     model.Config
}

func (l learning) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	response, err := l.Client.Stream(ctx, request, onDelta)
	if failure, ok := errors.AsType[*model.Error](err); ok {
		l.memory.update(l.of, func(known *lesson) {
			known.window, known.noVision = cmp.Or(failure.ContextWindow, known.window), known.noVision || errors.Is(err, model.ErrNoVision)
		})
	}
	return response, err
}

// inspection is one that was begun ahead. Its results are set once done is closed.
type inspection struct {
	done   chan struct{}
	server model.Server
}

// InspectAhead begins to ask a server on this computer about its model, so that Connect need not wait for that.
// It leaves alone a saved profile, whose key may be in the keyring.
func (m *Model) InspectAhead(ctx context.Context) {
	if m.spec != nil || m.RemoteHost != "" || m.profile != "" || isLargeService(m.client.Vendor) {
		return
	}
	ahead, asked, key := &inspection{done: make(chan struct{})}, m.client, m.key
	m.ahead = ahead
	go func() {
		defer close(ahead.done)
		asked.APIKey, _ = key(ctx)                            // Connect reports a failure
		ahead.server, _ = inspect(ctx, asked, inspectTimeout) // one that cannot say is used all the same
	}()
}

// connectEndpoint asks the server about its model, unless it is a hosted service whose
// windows are all large. One that cannot say is used all the same.
func (m Model) connectEndpoint(ctx context.Context, memory *Memory) agent.Config {
	asked := m.client
	known := memory.update(asked, func(*lesson) {})
	server := model.Server{Vendor: asked.Vendor}
	switch {
	case m.ahead != nil:
		select {
		case <-m.ahead.done:
			server = m.ahead.server
		case <-ctx.Done():
		}
	case known.server != nil:
		server = *known.server
	case !isLargeService(asked.Vendor):
		var err error
		// A server on this machine answers at once, and its model may be loaded anew at any time.
		if server, err = inspect(ctx, asked, inspectTimeout); err == nil && m.RemoteHost != "" && server.Vendor != model.Ollama {
			memory.update(asked, func(known *lesson) { known.server = &server })
		}
	}
	setup := m.setUp(server, known)
	setup.Client = learning{setup.Client, memory, asked}
	return setup
}

func isLargeService(vendor model.Vendor) bool {
	return slices.Contains([]model.Vendor{model.OpenAI, model.Anthropic, model.Gemini, model.DeepSeek}, vendor)
}

// inspect describes the model that modelOn would choose.
func inspect(ctx context.Context, asked model.Config, limit time.Duration) (model.Server, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	server, err := model.Inspect(ctx, asked)
	if name := modelOn(server, asked.Model); err == nil && name != asked.Model && (len(server.Models) > 1 || server.Vendor == model.Ollama || server.Vendor == model.LMStudio) {
		asked.Model = name
		return model.Inspect(ctx, asked)
	}
	return server, err
}

// modelOn takes the server's first chat model if none was named, but not OpenRouter's, which could have any price,
// nor one that Ollama passes on, which would be taken for local: free, and in no need of the privacy filter.
func modelOn(server model.Server, name string) string {
	if chat := slices.DeleteFunc(chatModels(server.Models), isPassedOn); len(chat) > 0 && server.Vendor != model.OpenRouter && (name == "" || name == config.DefaultModelName && !slices.Contains(chat, name)) {
		return chat[0]
	}
	return name
}

// chatModels leaves out those whose names say that they do another job.
func chatModels(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc([]string{"embed", "rerank", "whisper", "tts-", "-tts", "dall-e", "moderation", "transcribe"}, func(job string) bool {
			return strings.Contains(strings.ToLower(name), job)
		})
	})
}

// setUp fits the client, and the agent's window, to what a server has said, now or in earlier refusals.
func (m Model) setUp(server model.Server, known lesson) agent.Config {
	m.client.Vendor, m.client.Model = server.Vendor, modelOn(server, m.client.Model)
	window := server.ContextWindow
	switch {
	case server.Vendor == model.Ollama && m.api != config.ResponsesAPI:
		// A larger window that it has already is kept, since a change makes it load the model again.
		window = min(max(window, m.wanted), cmp.Or(server.LargestWindow, max(window, m.wanted)))
		m.client.ContextWindow = window
	case server.Vendor == model.Ollama, server.Vendor == model.LMStudio && server.LargestWindow > 0:
		window = cmp.Or(window, smallWindow)
	}
	if window = min(cmp.Or(window, m.ceiling), m.ceiling); server.ContextWindow == 0 {
		window = min(window, cmp.Or(known.window, window))
	}
	return m.withClient(agent.Config{
		ContextWindow: window, NoVision: !*cmp.Or(server.Vision, new(!known.noVision)), ToolsInPrompt: server.Tools != nil && !*server.Tools,
	})
}
