package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

// ChatConfig configures a Chat Completions client.
type ChatConfig struct {
	// URL is the API's base, such as "http://127.0.0.1:8080/v1".
	URL    string
	Model  string
	APIKey string
	// NoThinking asks the chat template to skip reasoning. llama-server and
	// vLLM understand it; hosted providers may refuse the request.
	NoThinking bool
	// Progress asks for Reading deltas. Only llama-server understands it.
	Progress bool
	// Attempts is how often a call is tried in all. The default is 4.
	Attempts int
	// IdleTimeout fails a call after this long without a byte from the server.
	// The default is 10 minutes, since a CPU reads a long prompt in silence.
	IdleTimeout time.Duration
	// Transport defaults to http.DefaultTransport. Its errors are retried only
	// if they come from the network.
	Transport http.RoundTripper
}

// Chat is a Client for the Chat Completions protocol. It is safe for concurrent use.
type Chat struct {
	config ChatConfig
}

// NewChat returns a client. It makes no request.
func NewChat(config ChatConfig) *Chat {
	config.URL = strings.TrimSuffix(strings.TrimRight(config.URL, "/"), "/chat/completions")
	config.Attempts = cmp.Or(config.Attempts, 4)
	config.IdleTimeout = cmp.Or(config.IdleTimeout, 10*time.Minute)
	return &Chat{config: config}
}

const (
	firstRetryWait   = 500 * time.Millisecond
	longestRetryWait = time.Minute
)

// Stream implements Client. It retries lost connections, cut streams, and the
// statuses 408, 409, 429 and 5xx, obeying Retry-After up to a minute.
func (c *Chat) Stream(ctx context.Context, request Request, onDelta func(Delta)) (Response, error) {
	for attempt := 1; ; attempt++ {
		response, err := c.streamOnce(ctx, request, onDelta)
		if err == nil {
			return response, nil
		}
		if ctx.Err() != nil {
			return Response{}, ctx.Err()
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok || !failure.retryable || attempt >= c.config.Attempts || failure.retryAfter > longestRetryWait {
			return Response{}, err
		}
		wait := failure.retryAfter
		if wait <= 0 {
			wait = firstRetryWait << min(attempt-1, 4)
			wait -= rand.N(wait / 4)
		}
		onDelta(Delta{Retry: &Retry{Attempt: attempt + 1, Wait: wait, Cause: err}})
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Response{}, ctx.Err()
		}
	}
}

func (c *Chat) streamOnce(ctx context.Context, request Request, onDelta func(Delta)) (Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idle := time.AfterFunc(c.config.IdleTimeout, func() {
		cancel(cutError(fmt.Sprintf("nothing arrived for %v", c.config.IdleTimeout)))
	})
	defer idle.Stop()

	api := c.api(&exchange{
		config:   c.config,
		messages: c.wireMessages(request.Messages),
		onBytes:  func() { idle.Reset(c.config.IdleTimeout) },
	})
	stream, err := api.CreateChatCompletionStream(ctx, c.wireRequest(request))
	if err != nil {
		return Response{}, cmp.Or(context.Cause(ctx), err)
	}
	defer func() { _ = stream.Close() }()

	var reply replyBuilder
	for {
		payload, err := stream.RecvRaw()
		if errors.Is(err, io.EOF) {
			return reply.finish(c.config.URL)
		}
		if err == nil {
			err = reply.add(payload, onDelta)
		}
		if err != nil {
			return Response{}, cmp.Or(context.Cause(ctx), err)
		}
	}
}

// Models lists the names of the models that the server offers.
func (c *Chat) Models(ctx context.Context) ([]string, error) {
	list, err := c.api(&exchange{config: c.config}).ListModels(ctx)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(list.Models))
	for i, listed := range list.Models {
		names[i] = listed.ID
	}
	return names, nil
}

func (c *Chat) api(doer openai.HTTPDoer) *openai.Client {
	config := openai.DefaultConfig(c.config.APIKey)
	config.BaseURL, config.HTTPClient = c.config.URL, doer
	return openai.NewClientWithConfig(config)
}
