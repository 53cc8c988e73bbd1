package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/ledger"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

const (
	listTimeout = 15 * time.Second
	// replyTimeout leaves time for the server to load its model.
	replyTimeout = 3 * time.Minute
)

// trial is a draft being tried. A problem goes in result, and ends it.
type trial struct {
	model  Model
	server model.Server
	result protocol.Connection
}

// Discover lists a draft's models, mending an address that lacks its /v1. It makes no model call.
func (p Profiles) Discover(ctx context.Context, draft protocol.ProviderDraft) (protocol.Connection, error) {
	t, err := p.begin(ctx, draft)
	if err == nil && t.result.Problem == "" {
		if listErr := t.list(ctx); listErr != nil {
			t.fail(listErr)
		}
	}
	return t.result, err
}

// Test is Discover, and then one request of a few tokens that offers a tool. It saves nothing.
func (p Profiles) Test(ctx context.Context, draft protocol.ProviderDraft) (protocol.Connection, error) {
	t, err := p.begin(ctx, draft)
	if err != nil || t.result.Problem != "" {
		return t.result, err
	}
	// Some servers have no list, and some keys may not read it.
	if err := t.list(ctx); err != nil && (t.result.Model == "" || errors.Is(err, model.ErrUnreachable)) {
		t.fail(err)
	} else if t.result.Model == "" {
		t.result.Field, t.result.Problem = "model", "choose a model, or type its name."
		if len(t.result.Models) == 0 {
			t.result.Problem = "the server lists no models. Download or load one there, or type its name."
		}
	} else {
		t.converse(ctx)
	}
	return t.result, ctx.Err()
}

func (p Profiles) begin(ctx context.Context, draft protocol.ProviderDraft) (t trial, err error) {
	settings, err := config.Load(p.Dir)
	if err != nil {
		return t, err
	}
	e, field, err := complete(settings, draft)
	var apiKey string
	if err == nil {
		field, apiKey = "apiKey", e.newKey
		var profile, fallback string
		if e.keepsKey {
			profile = e.oldName
		}
		if origin(e.URL) == origin(settings.Model.URL) {
			fallback = os.Getenv(keyVariable)
		}
		if apiKey == "" {
			apiKey, err = key(ctx, p.secrets(), profile, e.Endpoint, fallback)
		}
	}
	if hosted := hostedPreset(e.URL); err == nil && apiKey == "" && hosted.KeyVariable != "" {
		err = fmt.Errorf("%s needs an API key. Enter one, or set %s", hosted.Title, hosted.KeyVariable)
	}
	if t.result = (protocol.Connection{URL: e.URL, Model: e.Name, API: e.API}); err != nil {
		t.result.Problem, t.result.Field = err.Error(), field
		return t, nil
	}
	settings.Model.Provider, settings.Model.Endpoint = "", e.Endpoint
	t.model = endpointModel(p.Dir, settings)
	t.model.client.APIKey, t.model.client.Attempts, t.model.Account = apiKey, 1, ledger.Account{Ledger: p.Ledger, Purpose: protocol.ForTest}
	return t, nil
}

func (t *trial) fail(err error) {
	if errors.Is(err, context.DeadlineExceeded) {
		t.result.Field, t.result.Problem = "url", "the server did not answer in time. Check its address, and that it is not busy."
		return
	}
	t.result.Problem, t.result.Field = advise(err, cmp.Or(t.server.Vendor, t.model.client.Vendor))
	t.result.Problem = strings.TrimSpace(strings.TrimSuffix(t.result.Problem, goOn))
	t.result.Problem = strings.Replace(t.result.Problem, orVariable, "", 1) // a new address is not sent that key
}

func (t *trial) list(ctx context.Context) (err error) {
	client := &t.model.client
	t.server, err = inspect(ctx, *client, listTimeout)
	// llama-server lists its model at the root too, and LM Studio answers any path with 200.
	if !strings.HasSuffix(client.URL, "/v1") && (errors.Is(err, model.ErrWrongAddress) || err == nil && len(t.server.Models) == 0) {
		versioned := *client
		versioned.URL += "/v1"
		if server, versionedErr := inspect(ctx, versioned, listTimeout); !errors.Is(versionedErr, model.ErrWrongAddress) {
			*client, t.server, err = versioned, server, versionedErr
		}
	}
	t.result.URL, t.result.Models = client.URL, chatModels(t.server.Models)
	// A hosted service has hundreds, at very different prices, so the user must choose.
	if t.model.RemoteHost == "" || len(t.result.Models) == 1 {
		t.result.Model = modelOn(t.server, client.Model)
	}
	return err
}

var trialRequest = model.Request{
	Messages:  []model.Message{{Role: model.User, Content: "Say OK."}},
	Tools:     []model.ToolSpec{{Name: "wait", Description: "Wait.", Parameters: json.RawMessage(`{"type":"object","properties":{"seconds":{"type":"integer"}}}`)}},
	MaxTokens: 16,
}

func (t *trial) converse(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	setup, request := t.model.setUp(t.server, lesson{}), trialRequest
	if setup.ToolsInPrompt {
		request.Tools = nil
	}
	start := time.Now()
	response, err := setup.Client.Stream(ctx, request, func(model.Delta) {})
	if err != nil {
		if t.fail(err); errors.Is(err, model.ErrWrongAddress) && len(t.server.Models) > 0 && t.model.api == config.ResponsesAPI {
			t.result.Field, t.result.Problem = "api", `this server does not have the Responses API. Set the API to "chat".`
		}
		return
	}
	t.result.Findings = []string{fmt.Sprintf("The model %s answered in %.1f s.", t.result.Model, time.Since(start).Seconds())}
	t.review(setup, response)
}

func (t *trial) review(setup agent.Config, response model.Response) {
	find := func(applies bool, text string) {
		if applies {
			t.result.Findings = append(t.result.Findings, text)
		}
	}
	warn := func(applies bool, text string) {
		if applies {
			t.result.Warnings = append(t.result.Warnings, text)
		}
	}
	tokens := humanize.Comma(int64(setup.ContextWindow))
	find(t.server.ContextWindow > 0 || setup.ContextWindow < t.model.ceiling, "Chats get a context of "+tokens+" tokens.")
	find(t.server.Vision != nil && !setup.NoVision, "It can see images.")
	find(setup.NoVision, "It cannot see images.")
	warn(setup.ContextWindow < 2*smallWindow && setup.ContextWindow < min(t.model.ceiling, cmp.Or(t.server.LargestWindow, t.model.ceiling)),
		"With so small a context, long tasks are summarised often. Load the model with a larger one if you can.")
	warn(setup.ToolsInPrompt, "This model has no tool calling of its own, so tools are described in the prompt. Expect more mistakes.")
	warn(slices.ContainsFunc(response.Ignored, func(field string) bool {
		return strings.HasPrefix(field, "reasoning") || strings.HasPrefix(field, "think") || field == "chat_template_kwargs"
	}), "It does not take the thinking settings, so they have no effect.")
	warn(t.server.Vendor == model.Anthropic, "Anthropic offers this API for evaluation. It has no prompt caching, so long tasks cost more.")
	warn(t.model.RemoteHost != "" && strings.HasPrefix(t.result.URL, "http://") && t.model.RemoteHost != "ollama.com",
		"The address is not https, so the network can read your messages and key.")
}
