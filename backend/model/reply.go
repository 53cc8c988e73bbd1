package model

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

type chunk struct {
	Choices []struct {
		Delta struct {
			Content          string            `json:"content"`
			Refusal          string            `json:"refusal"`
			ReasoningContent *string           `json:"reasoning_content"`
			Reasoning        string            `json:"reasoning"`
			ReasoningDetails []json.RawMessage `json:"reasoning_details"`
			ToolCalls        []callDelta       `json:"tool_calls"`
		} `json:"delta"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage *wireUsage `json:"usage"`
	// Progress counts the cached tokens among those processed.
	Progress *struct{ Total, Cache, Processed int } `json:"prompt_progress"`
}

type wireUsage struct {
	openai.Usage
	// Cost is OpenRouter's, and CacheHits DeepSeek's.
	Cost      json.RawMessage `json:"cost"`
	CacheHits int             `json:"prompt_cache_hit_tokens"`
	// With the user's own key behind OpenRouter, Cost is only its fee, and CostDetails has the rest.
	OwnKey      json.RawMessage `json:"is_byok"`
	CostDetails json.RawMessage `json:"cost_details"`
}

// cost is nil unless all of it is given.
func (w wireUsage) cost() (cost *float64) {
	if json.Unmarshal(w.Cost, &cost) != nil || cost == nil || *cost < 0 {
		return nil
	} else if string(w.OwnKey) != "true" {
		return cost
	}
	var details struct {
		Upstream *float64 `json:"upstream_inference_cost"`
	}
	if json.Unmarshal(w.CostDetails, &details) != nil || details.Upstream == nil || *details.Upstream < 0 {
		return nil
	}
	return new(*cost + *details.Upstream)
}

type callDelta struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name string `json:"name"`
		// Arguments is a fragment in a string or, from some servers, a whole object.
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content"`
}

type partialCall struct {
	index     *int
	id, name  string
	arguments []byte
	extra     json.RawMessage
}

// replyBuilder joins a stream's chunks into a Response.
type replyBuilder struct {
	text, reasoning strings.Builder
	calls           []*partialCall
	fields          providerFields
	usage           Usage
	finishReason    string
}

func (b *replyBuilder) add(payload []byte, onDelta func(Delta)) error {
	var next chunk
	if err := json.Unmarshal(payload, &next); err != nil {
		return brokenChunk(payload)
	}
	if next.Usage != nil {
		b.usage = usageOf(*next.Usage)
	}
	if progress := next.Progress; progress != nil {
		onDelta(Delta{Reading: &Reading{Done: max(progress.Processed-progress.Cache, 0), Total: progress.Total - progress.Cache}})
	}
	if len(next.Choices) == 0 {
		return nil
	}
	choice := next.Choices[0]
	b.finishReason = cmp.Or(choice.FinishReason, b.finishReason)
	delta := Delta{Text: choice.Delta.Content + choice.Delta.Refusal}
	switch {
	case choice.Delta.Reasoning != "":
		delta.Reasoning, b.fields.ReasoningField = choice.Delta.Reasoning, reasoningField
	case choice.Delta.ReasoningContent != nil:
		delta.Reasoning, b.fields.ReasoningField = *choice.Delta.ReasoningContent, reasoningContentField
	}
	b.fields.ReasoningDetails = append(b.fields.ReasoningDetails, choice.Delta.ReasoningDetails...)
	for _, call := range choice.Delta.ToolCalls {
		b.addCall(call)
	}
	if delta != (Delta{}) {
		b.text.WriteString(delta.Text)
		b.reasoning.WriteString(delta.Reasoning)
		onDelta(delta)
	}
	return nil
}

func (b *replyBuilder) addCall(delta callDelta) {
	call := b.continuedCall(delta)
	if call == nil {
		call = &partialCall{index: delta.Index}
		b.calls = append(b.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, delta.ID), cmp.Or(call.name, delta.Function.Name)
	var fragment string
	if json.Unmarshal(delta.Function.Arguments, &fragment) != nil {
		fragment = string(delta.Function.Arguments)
	}
	call.arguments = append(call.arguments, fragment...)
	if present(delta.ExtraContent) {
		call.extra = delta.ExtraContent
	}
}

// continuedCall finds the call that a delta adds to. Some servers send no index,
// or the same one for every call; a new id with a name then starts a new call.
func (b *replyBuilder) continuedCall(delta callDelta) *partialCall {
	for _, call := range slices.Backward(b.calls) {
		if delta.Index != nil && call.index != nil && *delta.Index != *call.index {
			continue
		}
		if delta.ID != "" && call.id != "" && delta.ID != call.id && delta.Function.Name != "" {
			return nil
		}
		// Without ids, it shows in a name that comes after whole arguments.
		if call.id == "" && call.name != "" && delta.Function.Name != "" && json.Valid(call.arguments) &&
			(delta.Function.Name != call.name || present(delta.Function.Arguments) && string(delta.Function.Arguments) != `""`) {
			return nil
		}
		return call
	}
	return nil
}

func (b *replyBuilder) finish(url string) (Response, error) {
	switch b.finishReason {
	case "":
		return Response{}, cutError("the stream ended before the reply did")
	case "error", "abort", "insufficient_system_resource":
		return Response{}, cutError("the server gave up on it (" + b.finishReason + ")")
	}
	message := Message{Role: Assistant, Content: b.text.String(), Reasoning: b.reasoning.String()}
	b.fields.URL, b.fields.CallExtras = url, map[int]json.RawMessage{}
	for position, call := range b.calls {
		message.ToolCalls = append(message.ToolCalls, ToolCall{ID: call.id, Name: call.name, Arguments: string(call.arguments)})
		if call.extra != nil {
			b.fields.CallExtras[position] = call.extra
		}
	}
	if b.fields.ReasoningField != "" || len(b.fields.ReasoningDetails)+len(b.fields.CallExtras) > 0 {
		var err error
		if message.Opaque, err = json.Marshal(b.fields); err != nil {
			return Response{}, err
		}
	}
	truncated := b.finishReason == "length" || b.finishReason == "content_filter"
	return Response{Message: message, Usage: b.usage, Truncated: truncated}, nil
}

func usageOf(wire wireUsage) Usage {
	usage := Usage{PromptTokens: wire.PromptTokens, CompletionTokens: wire.CompletionTokens, CachedTokens: wire.CacheHits, CostUSD: wire.cost()}
	if wire.PromptTokensDetails != nil {
		usage.CachedTokens = cmp.Or(wire.PromptTokensDetails.CachedTokens, wire.CacheHits)
	}
	if wire.CompletionTokensDetails != nil {
		usage.ReasoningTokens = wire.CompletionTokensDetails.ReasoningTokens
	}
	return usage
}
