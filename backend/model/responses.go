package model

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	openai "github.com/sashabaranov/go-openai"
)

type responsesClient struct {
	caller *caller
	// lost counts the continuations that have failed in a row.
	lost atomic.Int32
}

// mostLost is how many responses in a row a server loses before it is taken to keep none.
const mostLost = 2

// NewResponses returns a client for the Responses protocol, which is safe for concurrent use. It makes no request.
//
// Where the server has saved the conversation, only what is new is sent. The way to it is
// in Message.Opaque, so it outlasts the client. If it has expired, all is sent again.
func NewResponses(config Config) Client { return &responsesClient{caller: newCaller(config)} }

// replay is how a history is given to the server. Each is the fallback of the one before.
type replay int

const (
	// continued sends what follows the last response that the server has saved.
	continued replay = iota
	// whole sends everything, with the server's own items for its replies.
	whole
	// plain sends everything, with nothing that only the server could know.
	plain
)

// Stream implements Client.
func (r *responsesClient) Stream(ctx context.Context, request Request, onDelta func(Delta)) (Response, error) {
	config, how := r.caller.config, continued
	// Ollama ignores the field, which would lose the history in silence.
	if config.NoStore || config.Vendor == Ollama || config.Vendor == LlamaCpp || r.lost.Load() >= mostLost {
		how = whole
	}
	return r.caller.call(ctx, request, onDelta, func(ctx context.Context, x *exchange) (Response, error) {
		for {
			input := config.responsesInput(request.Messages, how)
			response, err := x.streamResponse(ctx, request, input, onDelta)
			switch {
			case err == nil && input.previous != "":
				r.lost.Store(0)
			case errors.Is(err, errNotContinued):
				r.lost.Store(mostLost)
				how = whole
				continue
			case x.accepted && err != nil && input.previous != "":
				how = whole // for the retry, since some servers refuse only inside the stream
			case x.accepted:
			case input.previous != "" && refusalNames(err, "previous_response", "previous response", input.previous, "no tool call found", "no tool output found"):
				r.lost.Add(1)
				how = whole
				continue
			case input.hasServersItems && refusalNames(err, "encrypted", "item with id", "item '", "input["):
				how = plain
				continue
			}
			return response, err
		}
	})
}

func refusalNames(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Status < http.StatusBadRequest || failure.Status >= http.StatusInternalServerError {
		return false
	}
	for _, phrase := range phrases {
		if strings.Contains(failure.body, strings.ToLower(phrase)) {
			return true
		}
	}
	return false
}

func (x *exchange) streamResponse(ctx context.Context, request Request, input responsesInput, onDelta func(Delta)) (Response, error) {
	x.fields, x.optional, x.leftOut = nil, nil, nil
	wire := openai.CreateResponseRequest{
		Model: x.config.Model, Instructions: input.instructions, PreviousResponseID: input.previous, Store: new(!x.config.NoStore),
	}
	if request.MaxTokens > 0 {
		wire.MaxOutputTokens = max(request.MaxTokens, 16) // the least that OpenAI takes
	}
	for _, spec := range request.Tools {
		tool := openai.NewResponseFunctionTool(openai.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters})
		tool.Parameters["strict"] = false // or optional arguments become required
		wire.Tools = append(wire.Tools, tool)
	}
	x.set("input", encode(input.items))
	x.offer("include", encode([]string{"reasoning.encrypted_content"}))
	switch effort := x.config.effort(); {
	case effort == "":
	case x.config.Vendor == LlamaCpp:
		x.offerTemplateArguments()
	default:
		x.offer("reasoning", encode(openai.ResponseReasoning{Effort: effort}))
	}

	stream, err := x.library().CreateResponseStream(ctx, wire)
	if err != nil {
		return Response{}, err
	}
	defer func() { _ = stream.Close() }()
	reply := responseBuilder{continues: input.previous != ""}
	if err := eachPayload(stream.RecvRaw, func(payload []byte) error { return reply.add(payload, onDelta) }); err != nil {
		return Response{}, err
	}
	return reply.finish(x.config, input.digest)
}
