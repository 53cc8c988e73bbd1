package model

import (
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"
)

// wireRequest builds everything but the messages, which exchange adds.
func (c *Chat) wireRequest(request Request) openai.ChatCompletionRequest {
	wire := openai.ChatCompletionRequest{
		Model:               c.config.Model,
		MaxCompletionTokens: request.MaxTokens,
		StreamOptions:       &openai.StreamOptions{IncludeUsage: true},
	}
	for _, tool := range request.Tools {
		wire.Tools = append(wire.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters},
		})
	}
	if c.config.NoThinking {
		wire.ChatTemplateKwargs = map[string]any{"enable_thinking": false}
	}
	return wire
}

// wireMessage replaces go-openai's message type, which drops the empty content
// that servers require and has no place for a provider's own fields.
type wireMessage struct {
	Role             Role              `json:"role"`
	Content          string            `json:"content"`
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
}

const (
	reasoningContentField = "reasoning_content"
	reasoningField        = "reasoning"
)

func (c *Chat) wireMessages(messages []Message) []wireMessage {
	wire := make([]wireMessage, len(messages))
	for i, message := range messages {
		var fields providerFields
		if message.Opaque != nil && (json.Unmarshal(message.Opaque, &fields) != nil || fields.URL != c.config.URL) {
			fields = providerFields{}
		}
		wire[i] = wireMessage{
			Role: message.Role, Content: message.Content, ToolCallID: message.ToolCallID,
			ReasoningDetails: fields.ReasoningDetails,
		}
		switch fields.ReasoningField {
		case reasoningContentField:
			wire[i].ReasoningContent = &message.Reasoning
		case reasoningField:
			wire[i].Reasoning = &message.Reasoning
		}
		for position, call := range message.ToolCalls {
			wire[i].ToolCalls = append(wire[i].ToolCalls, wireCall{
				ID: call.ID, Type: openai.ToolTypeFunction,
				Function:     openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
				ExtraContent: fields.CallExtras[position],
			})
		}
	}
	return wire
}
