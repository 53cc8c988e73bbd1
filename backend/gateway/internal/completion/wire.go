// Package completion translates between OpenAI's Chat Completions protocol and a chat.
package completion

import (
	"encoding/json"

	"osagent/backend/protocol"
)

// Request is the part of one that matters to an agent. Other fields are ignored.
type Request struct {
	Model         string    `json:"model"`
	Messages      []Message `json:"messages"`
	Stream        bool      `json:"stream,omitempty"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage,omitempty"`
	} `json:"stream_options,omitzero"`
	N              int             `json:"n,omitempty"`
	ToolChoice     json.RawMessage `json:"tool_choice,omitempty"`
	ResponseFormat struct {
		Type   string          `json:"type,omitempty"`
		Schema json.RawMessage `json:"json_schema,omitempty"`
	} `json:"response_format,omitzero"`
}

// Message is one of a Request's.
type Message struct {
	Role    string  `json:"role"`
	Content Content `json:"content,omitzero"`
}

// Content is written as text, or as a list of parts.
type Content struct{ Parts []Part }

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, &c.Parts)
	}
	c.Parts = []Part{{Type: "text"}}
	return json.Unmarshal(data, &c.Parts[0].Text)
}

// Part is some text, an image or a file.
type Part struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
	File struct {
		Name string `json:"filename,omitempty"`
		Data string `json:"file_data"`
	} `json:"file,omitzero"`
}

// Header is what a Whole and each Chunk start with.
type Header struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	Model   string `json:"model"`
}

// Whole is an answer that is not streamed.
type Whole struct {
	Header
	Choices []Choice `json:"choices"`
	Usage   Usage    `json:"usage"`
	OSagent Outcome  `json:"osagent"`
}

// Choice is the one that a Whole has.
type Choice struct {
	Index        int    `json:"index"`
	Message      Said   `json:"message"`
	FinishReason string `json:"finish_reason"`
}

// Said is the agent's message.
type Said struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Chunk is a piece of a streamed answer.
type Chunk struct {
	Header
	Choices []ChunkChoice `json:"choices"`
	Usage   *Usage        `json:"usage,omitempty"`
	OSagent *Outcome      `json:"osagent,omitempty"`
}

// ChunkChoice has a null FinishReason until the last.
type ChunkChoice struct {
	Index        int     `json:"index"`
	Delta        Delta   `json:"delta"`
	FinishReason *string `json:"finish_reason"`
}

// Delta is more of the agent's message.
type Delta struct {
	Role      string `json:"role,omitempty"`
	Content   string `json:"content,omitempty"`
	Reasoning string `json:"reasoning_content,omitempty"`
}

// Usage adds up the agent's steps.
type Usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	TotalTokens      int `json:"total_tokens"`
}

// Outcome is what the protocol has no place for. It has either a Status, or the Question that the run waits on.
type Outcome struct {
	Chat     string             `json:"chat"`
	Run      string             `json:"run"`
	Status   protocol.RunStatus `json:"status,omitempty"`
	Question *protocol.Question `json:"question,omitempty"`
	Receipt  *protocol.Receipt  `json:"receipt,omitempty"`
}

// Models lists the agents.
type Models struct {
	Object string  `json:"object"`
	Data   []Model `json:"data"`
}

// Model is an agent.
type Model struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	OwnedBy string `json:"owned_by"`
}

// Failure is the body of an error.
type Failure struct {
	Error struct {
		Message string `json:"message"`
		Type    string `json:"type"`
	} `json:"error"`
}
