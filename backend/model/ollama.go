package model

import (
	"context"
	"encoding/json"
	"strings"
)

type ollamaClient struct{ caller *caller }

// NewOllamaChat returns a client for Ollama's own protocol. Through Chat Completions, Ollama keeps to
// a small window and drops the oldest messages in silence; through this it takes
// Config.ContextWindow, and refuses what does not fit. It is safe for concurrent use.
// Config.URL may end in /v1. It makes no request.
func NewOllamaChat(config Config) Client { return &ollamaClient{newCaller(config)} }

type ollamaMessage struct {
	Role       Role         `json:"role"`
	Content    string       `json:"content"`
	Thinking   string       `json:"thinking,omitempty"`
	Images     [][]byte     `json:"images,omitempty"`
	ToolCalls  []ollamaCall `json:"tool_calls,omitempty"`
	ToolName   string       `json:"tool_name,omitempty"`
	ToolCallID string       `json:"tool_call_id,omitempty"`
}

type ollamaCall struct {
	ID       string `json:"id,omitempty"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

// Stream implements Client.
func (o *ollamaClient) Stream(ctx context.Context, request Request, onDelta func(Delta)) (Response, error) {
	return o.caller.call(ctx, request, onDelta, func(ctx context.Context, x *exchange) (Response, error) {
		x.ollamaRequest(request)
		response, err := x.send(ctx, x.config.root()+"/api/chat")
		if err != nil {
			return Response{}, err
		}
		defer response.Body.Close()
		var reply ollamaBuilder
		if err := eachPayload(newLines(response.Body, "", x.onBytes).next, func(payload []byte) error { return reply.add(payload, onDelta) }); err != nil {
			return Response{}, err
		}
		return reply.finish(x.config.URL)
	})
}

func (x *exchange) ollamaRequest(request Request) {
	x.set("model", encode(x.config.Model))
	x.set("messages", encode(x.config.ollamaMessages(request.Messages)))
	x.set("truncate", encode(false))
	x.set("shift", encode(false))
	x.set("options", encode(struct {
		Window int `json:"num_ctx,omitempty"`
		Limit  int `json:"num_predict,omitempty"`
	}{x.config.ContextWindow, request.MaxTokens}))
	if len(request.Tools) > 0 {
		x.set("tools", encode(functionTools(request.Tools)))
	}
	if x.config.NoThinking {
		x.offer("think", encode(false))
	} else if x.config.Effort != "" {
		x.offer("think", encode(x.config.Effort))
	}
}

func (c Config) ollamaMessages(messages []Message) (wire []ollamaMessage) {
	names := map[string]string{}
	for _, message := range imagesFromUser(messages) {
		next := ollamaMessage{Role: message.Role, Content: message.Content, ToolCallID: message.ToolCallID, ToolName: names[message.ToolCallID]}
		if c.fieldsOf(message).ReasoningField != "" {
			next.Thinking = message.Reasoning
		}
		for _, image := range message.Images {
			next.Images = append(next.Images, image.Data)
		}
		for _, call := range message.ToolCalls {
			made := ollamaCall{ID: call.ID}
			made.Function.Name, made.Function.Arguments = call.Name, json.RawMessage("{}")
			if json.Valid([]byte(call.Arguments)) {
				made.Function.Arguments = json.RawMessage(call.Arguments)
			}
			next.ToolCalls, names[call.ID] = append(next.ToolCalls, made), call.Name
		}
		wire = append(wire, next)
	}
	return wire
}

// ollamaBuilder joins a stream's lines into a Response.
type ollamaBuilder struct {
	text, reasoning strings.Builder
	calls           []ToolCall
	last            struct {
		Message          ollamaMessage `json:"message"`
		Done             bool          `json:"done"`
		Reason           string        `json:"done_reason"`
		PromptTokens     int           `json:"prompt_eval_count"`
		CompletionTokens int           `json:"eval_count"`
	}
}

func (b *ollamaBuilder) add(payload []byte, onDelta func(Delta)) error {
	if b.last.Message = (ollamaMessage{}); json.Unmarshal(payload, &b.last) != nil {
		return brokenChunk(payload)
	}
	piece := b.last.Message
	for _, call := range piece.ToolCalls {
		b.calls = append(b.calls, ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: string(call.Function.Arguments)})
	}
	if piece.Content != "" || piece.Thinking != "" {
		b.text.WriteString(piece.Content)
		b.reasoning.WriteString(piece.Thinking)
		onDelta(Delta{Text: piece.Content, Reasoning: piece.Thinking})
	}
	return nil
}

func (b *ollamaBuilder) finish(url string) (Response, error) {
	if !b.last.Done {
		return Response{}, cutError("the stream ended before the reply did")
	}
	message := Message{Role: Assistant, Content: b.text.String(), Reasoning: b.reasoning.String(), ToolCalls: b.calls}
	if message.Reasoning != "" {
		message.Opaque = encode(providerFields{URL: url, ReasoningField: reasoningField})
	}
	usage := Usage{PromptTokens: b.last.PromptTokens, CompletionTokens: b.last.CompletionTokens}
	return Response{Message: message, Usage: usage, Truncated: b.last.Reason == "length"}, nil
}
