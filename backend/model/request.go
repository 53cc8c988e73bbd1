package model

import (
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"
)

// chatRequest returns the library's part of a request, and sets the rest as fields.
// The model's name is among those, since the library judges a request by it on any host.
func (x *exchange) chatRequest(request Request) openai.ChatCompletionRequest {
	var wire openai.ChatCompletionRequest
	wire.Tools = functionTools(request.Tools)
	x.set("model", encode(x.config.Model))
	x.set("messages", encode(x.config.wireMessages(request.Messages)))
	x.offer("stream_options", encode(openai.StreamOptions{IncludeUsage: true}))
	if limit := encode(request.MaxTokens); request.MaxTokens > 0 && (x.config.Vendor == OpenAI || !x.offer("max_tokens", limit)) {
		x.set("max_completion_tokens", limit)
	}
	switch x.config.Vendor {
	case LlamaCpp:
		x.offer("return_progress", encode(true))
	case OpenRouter:
		x.offer("cache_control", encode(kind{"ephemeral"}))
	}
	x.offerReasoning()
	return wire
}

type kind struct {
	Type string `json:"type"`
}

func functionTools(specs []ToolSpec) (tools []openai.Tool) {
	for _, spec := range specs {
		tools = append(tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters},
		})
	}
	return tools
}

// offerReasoning words the thinking switch and the effort as this vendor takes them.
func (x *exchange) offerReasoning() {
	config := x.config
	switch {
	case config.effort() == "", config.Vendor == Anthropic: // which has neither in this protocol
	case config.Vendor == OpenRouter:
		x.offer("reasoning", encode(openai.ResponseReasoning{Effort: config.effort()}))
	case config.Vendor == DeepSeek && config.NoThinking:
		x.offer("thinking", encode(kind{"disabled"}))
	case config.Vendor == LlamaCpp, config.NoThinking && (config.Vendor == VLLM || config.Vendor == ""):
		x.offerTemplateArguments()
	default:
		x.offer("reasoning_effort", encode(config.effort()))
	}
}

func (x *exchange) offerTemplateArguments() {
	arguments := struct {
		Thinking bool   `json:"enable_thinking"`
		Effort   string `json:"reasoning_effort,omitempty"`
	}{}
	if !x.config.NoThinking {
		arguments.Thinking, arguments.Effort = true, x.config.Effort
	}
	x.offer("chat_template_kwargs", encode(arguments))
}

// wireMessage replaces go-openai's message type, which drops the empty content
// that servers require and has no place for a provider's own fields.
type wireMessage struct {
	Role Role `json:"role"`
	// Content is text, or with images a list of parts.
	Content          json.RawMessage   `json:"content"`
	ReasoningContent *string           `json:"reasoning_content,omitempty"`
	Reasoning        *string           `json:"reasoning,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
	ToolCalls        []wireCall        `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitempty"`
}

type wireCall struct {
	ID           string              `json:"id"`
	Type         openai.ToolType     `json:"type"`
	Function     openai.FunctionCall `json:"function"`
	ExtraContent json.RawMessage     `json:"extra_content,omitempty"`
}

// providerFields is the content of Message.Opaque. It goes back only to the
// server that produced it, because others refuse fields they do not know.
type providerFields struct {
	URL              string            `json:"url"`
	ReasoningField   string            `json:"reasoningField,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoningDetails,omitempty"`
	// CallExtras is keyed by the call's position in the message.
	CallExtras map[int]json.RawMessage `json:"callExtras,omitempty"`
	Saved      *savedResponse          `json:"response,omitempty"`
}

func (c Config) fieldsOf(message Message) (fields providerFields) {
	if message.Opaque == nil || json.Unmarshal(message.Opaque, &fields) != nil || fields.URL != c.URL {
		return providerFields{}
	}
	return fields
}

const (
	reasoningContentField = "reasoning_content"
	reasoningField        = "reasoning"
	// unsignedCall has Gemini accept a call that it did not make.
	unsignedCall = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

func (c Config) wireMessages(messages []Message) []wireMessage {
	messages = imagesFromUser(messages)
	wire := make([]wireMessage, len(messages))
	for i, message := range messages {
		fields := c.fieldsOf(message)
		wire[i] = wireMessage{Role: message.Role, Content: wireContent(message), ToolCallID: c.callID(message.ToolCallID), ReasoningDetails: fields.ReasoningDetails}
		switch {
		case fields.ReasoningField == reasoningContentField:
			wire[i].ReasoningContent = &message.Reasoning
		case fields.ReasoningField == reasoningField:
			wire[i].Reasoning = &message.Reasoning
		case c.Vendor == DeepSeek && message.Role == Assistant: // it wants the key on every reply
			wire[i].ReasoningContent = new("")
		}
		if c.Vendor == Gemini && len(fields.CallExtras) == 0 {
			fields.CallExtras = map[int]json.RawMessage{0: json.RawMessage(unsignedCall)}
		}
		for position, call := range message.ToolCalls {
			wire[i].ToolCalls = append(wire[i].ToolCalls, wireCall{
				ID: c.callID(call.ID), Type: openai.ToolTypeFunction,
				Function:     openai.FunctionCall{Name: portableName(call.Name), Arguments: call.Arguments},
				ExtraContent: fields.CallExtras[position],
			})
		}
	}
	return wire
}

func wireContent(message Message) json.RawMessage {
	if len(message.Images) == 0 {
		return encode(message.Content)
	}
	var parts []openai.ChatMessagePart
	for _, image := range message.Images {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: image.dataURL()}})
	}
	if message.Content != "" {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: message.Content})
	}
	return encode(parts)
}
