// Package model defines how an agent talks to a language model, and implements
// it for OpenAI's Chat Completions and Responses protocols, and for Ollama's own.
package model

import (
	"context"
	"encoding/json"
	"time"
)

// Client produces one assistant reply for a conversation.
type Client interface {
	// Stream calls onDelta, on the caller's goroutine, as the reply arrives.
	// It returns a Response only if the reply was received to its end.
	Stream(ctx context.Context, request Request, onDelta func(Delta)) (Response, error)
}

// Role says who a message is from.
type Role string

// The roles of a conversation.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one item of a conversation.
type Message struct {
	Role       Role       `json:"role"`
	Content    string     `json:"content"`
	Reasoning  string     `json:"reasoning,omitempty"`
	ToolCalls  []ToolCall `json:"toolCalls,omitempty"`
	ToolCallID string     `json:"toolCallId,omitempty"`
	// Images go with a user's message or a tool's result.
	Images []Image `json:"images,omitempty"`
	// Opaque is what the provider needs back in later requests. Store it with
	// the message; only the client that wrote it reads it.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// Image is a picture for a model with vision.
type Image struct {
	// MediaType is "image/jpeg" or "image/png".
	MediaType string `json:"mediaType"`
	Data      []byte `json:"data"`
	// Width and Height, in pixels, are for estimating its tokens.
	Width  int `json:"width"`
	Height int `json:"height"`
}

// ToolCall is the model's request to run a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is the text the model wrote, which may not be valid JSON.
	Arguments string `json:"arguments"`
}

// ToolSpec describes a tool to the model. Parameters is a JSON Schema.
type ToolSpec struct {
	Name        string
	Description string
	Parameters  json.RawMessage
}

// Request is the input of one model call.
type Request struct {
	Messages []Message
	Tools    []ToolSpec
	// MaxTokens, if set, limits the reply.
	MaxTokens int
}

// Response is a complete reply.
type Response struct {
	Message Message
	Usage   Usage
	// Truncated means a token limit or a content filter ended the reply early.
	Truncated bool
	// Ignored names the optional fields, such as "reasoning_effort", that the server
	// refused and that the request was made without.
	Ignored []string
}

// Usage is the provider's own token count; zero where it reports none.
type Usage struct {
	PromptTokens     int `json:"promptTokens"`
	CachedTokens     int `json:"cachedTokens"`
	CompletionTokens int `json:"completionTokens"`
	ReasoningTokens  int `json:"reasoningTokens"`
	// CostUSD is nil unless the provider gives a price.
	CostUSD *float64 `json:"costUsd,omitempty"`
}

// Delta is one piece of a reply in progress.
type Delta struct {
	Text      string
	Reasoning string
	// Retry is set when an attempt failed: the deltas before it are void.
	Retry *Retry
	// Reading is set while the server works through the prompt, if it says so.
	Reading *Reading
}

// Reading is how far a server is through the tokens that were not in its cache.
type Reading struct{ Done, Total int }

// Retry announces that a failed call will be made again after Wait.
type Retry struct {
	Attempt int
	Wait    time.Duration
	Cause   error
}
