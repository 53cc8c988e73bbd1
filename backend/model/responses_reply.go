package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

type responseEvent struct {
	Type     string          `json:"type"`
	Delta    string          `json:"delta"`
	Item     json.RawMessage `json:"item"`
	Response wireResponse    `json:"response"`
}

type wireResponse struct {
	ID       string               `json:"id"`
	Store    *bool                `json:"store"`
	Previous json.RawMessage      `json:"previous_response_id"`
	Output   []json.RawMessage    `json:"output"`
	Error    json.RawMessage      `json:"error"`
	Usage    openai.ResponseUsage `json:"usage"`
}

// errNotContinued means that the server took a continuation for a new conversation.
var errNotContinued = errors.New("the server ignored previous_response_id")

// responseBuilder joins a stream's events into a Response.
type responseBuilder struct {
	// continues is set if the request named a previous response.
	continues       bool
	text, reasoning strings.Builder
	items           []json.RawMessage
	// end is the stream's last event, once it has come.
	end *responseEvent
}

func (b *responseBuilder) add(payload []byte, onDelta func(Delta)) error {
	var event responseEvent
	err := json.Unmarshal(payload, &event)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch { // other events give these names other types
		return brokenChunk(payload)
	}
	var delta Delta
	switch strings.TrimPrefix(event.Type, "response.") {
	case "created":
		if b.continues && string(event.Response.Previous) == "null" {
			return errNotContinued
		}
	case "output_text.delta", "refusal.delta":
		delta.Text = event.Delta
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		delta.Reasoning = event.Delta
	case "reasoning_summary_part.done":
		delta.Reasoning = "\n\n"
	case "output_item.done":
		b.items = append(b.items, event.Item)
	case "completed", "incomplete":
		b.end = &event
	case "failed":
		return serverError(0, nil, event.Response.Error)
	}
	if delta != (Delta{}) {
		b.text.WriteString(delta.Text)
		b.reasoning.WriteString(delta.Reasoning)
		onDelta(delta)
	}
	return nil
}

// finish takes the digest of the history that was answered.
func (b *responseBuilder) finish(config Config, before string) (Response, error) {
	if b.end == nil {
		return Response{}, cutError("the stream ended before the reply did")
	}
	final := b.end.Response
	if len(final.Output) > 0 {
		b.items = final.Output
	}
	message := Message{Role: Assistant, Reasoning: strings.TrimSpace(b.reasoning.String())}
	items := make([]item, len(b.items))
	for i, raw := range b.items {
		_ = json.Unmarshal(raw, &items[i]) // an item of another kind is only replayed
		switch items[i].Type {
		case "function_call":
			message.ToolCalls = append(message.ToolCalls, ToolCall{ID: items[i].CallID, Name: items[i].Name, Arguments: items[i].Arguments})
		case "message":
			for _, piece := range items[i].Content {
				message.Content += piece.Text + piece.Refusal
			}
		}
	}
	message.Content = cmp.Or(b.text.String(), message.Content)

	saved := savedResponse{Model: config.Model, Before: before, Own: digest("", config.plainItems(message))}
	if !config.NoStore && (final.Store == nil && VendorOf(config.URL) == OpenAI || final.Store != nil && *final.Store) {
		saved.ID = final.ID
	}
	if worthReplaying(items) && !slices.ContainsFunc(b.items, func(raw json.RawMessage) bool { return !present(raw) }) {
		saved.Items = b.items
	}
	if saved.ID != "" || saved.Items != nil {
		message.Opaque = encode(providerFields{URL: config.URL, Saved: &saved})
	}
	usage := Usage{PromptTokens: final.Usage.InputTokens, CompletionTokens: final.Usage.OutputTokens}
	if details := final.Usage.InputTokensDetails; details != nil {
		usage.CachedTokens = details.CachedTokens
	}
	if details := final.Usage.OutputTokensDetails; details != nil {
		usage.ReasoningTokens = details.ReasoningTokens
	}
	return Response{Message: message, Usage: usage, Truncated: strings.HasSuffix(b.end.Type, "incomplete")}, nil
}
