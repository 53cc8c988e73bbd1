package model

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
)

// savedResponse is what a Responses server said of one reply.
type savedResponse struct {
	// ID is "" unless the server has saved the conversation.
	ID    string `json:"id,omitempty"`
	Model string `json:"model"`
	// Before and Own are digests of the history before the reply, and of the reply. Repair and
	// compaction change those, and the server's copy then no longer stands for ours.
	Before string            `json:"before"`
	Own    string            `json:"own"`
	Items  []json.RawMessage `json:"items,omitempty"`
}

// responsesInput is a history as the Responses protocol takes it.
type responsesInput struct {
	instructions, previous string
	items                  []json.RawMessage
	hasServersItems        bool
	// digest is that of the whole history, however much of it is in items.
	digest string
}

func (c Config) responsesInput(messages []Message, how replay) responsesInput {
	input := responsesInput{items: []json.RawMessage{}}
	if len(messages) > 0 && messages[0].Role == System {
		input.instructions, messages = messages[0].Content, messages[1:]
	}
	for _, message := range imagesFromUser(messages) {
		items, saved := c.plainItems(message), c.fieldsOf(message).Saved
		own := digest("", items)
		intact := saved != nil && saved.Own == own && saved.Model == c.Model
		switch {
		case intact && how == continued && saved.ID != "" && saved.Before == input.digest:
			input.previous, input.items, input.hasServersItems, items = saved.ID, input.items[:0], false, nil
		case intact && how != plain && len(saved.Items) > 0:
			input.hasServersItems, items = true, saved.Items
		}
		input.items, input.digest = append(input.items, items...), digest(input.digest+own, nil)
	}
	return input
}

func digest(before string, items []json.RawMessage) string {
	hash := sha256.New()
	hash.Write([]byte(before))
	for _, item := range items {
		hash.Write(item)
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// item is the part of an input or output item that this package reads and writes.
type item struct {
	Type      string  `json:"type"`
	Role      Role    `json:"role,omitempty"`
	Content   []part  `json:"content,omitempty"`
	Summary   []part  `json:"summary,omitempty"`
	Encrypted string  `json:"encrypted_content,omitempty"`
	CallID    string  `json:"call_id,omitempty"`
	Name      string  `json:"name,omitempty"`
	Arguments string  `json:"arguments,omitempty"`
	Output    *string `json:"output,omitempty"`
}

type part struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Refusal  string `json:"refusal,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
}

func (c Config) plainItems(message Message) (items []json.RawMessage) {
	if message.Role == Tool {
		return append(items, encode(item{Type: "function_call_output", CallID: c.callID(message.ToolCallID), Output: &message.Content}))
	}
	var parts []part
	for _, image := range message.Images {
		parts = append(parts, part{Type: "input_image", ImageURL: image.dataURL()})
	}
	if message.Content != "" && message.Role == Assistant {
		parts = append(parts, part{Type: "output_text", Text: message.Content})
	} else if message.Content != "" {
		parts = append(parts, part{Type: "input_text", Text: message.Content})
	}
	if len(parts) > 0 {
		items = append(items, encode(item{Type: "message", Role: message.Role, Content: parts}))
	}
	for _, call := range message.ToolCalls {
		items = append(items, encode(item{Type: "function_call", CallID: c.callID(call.ID), Name: portableName(call.Name), Arguments: call.Arguments}))
	}
	return items
}

// worthReplaying reports whether a reply's items hold reasoning, all of which the server
// could read again without having saved it.
func worthReplaying(items []item) bool {
	return slices.ContainsFunc(items, func(i item) bool { return i.Type == "reasoning" }) &&
		!slices.ContainsFunc(items, func(i item) bool { return i.Type == "reasoning" && i.Encrypted == "" && len(i.Content) == 0 })
}
