package traces

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"osagent/backend/internal/savefile"
	"osagent/backend/protocol"
)

// message is in the Chat Completions form, which fine-tuning tools read.
type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Export writes a line of {"messages": […]} for each chat, with the turns that finished. It returns how many.
func (f Folder) Export(to io.Writer) (chats int, err error) {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	err = f.each(func(s session) error {
		messages := s.messages()
		if len(messages) == 0 {
			return nil
		}
		chats++
		return encoder.Encode(struct {
			Messages []message `json:"messages"`
		}{messages})
	})
	return chats, err
}

// Exported returns what Export writes.
func (f Folder) Exported() (protocol.TraceExport, error) {
	var text strings.Builder
	_, err := f.Export(&text)
	return protocol.TraceExport{Text: text.String()}, err
}

// Save is Export to a full path. After an error, a file that was there is as it was.
func (f Folder) Save(path string) (chats int, err error) {
	var text bytes.Buffer
	if chats, err = f.Export(&text); err != nil {
		return 0, err
	}
	return chats, savefile.To(path, &text)
}

func (s session) messages() (messages []message) {
	calls := 0
	for _, turn := range s.turns {
		if turn.Status != protocol.Finished || turn.AssistantMessage == "" {
			continue
		}
		if len(messages) == 0 && s.system != "" {
			messages = append(messages, message{Role: "system", Content: s.system})
		}
		messages = append(messages, message{Role: "user", Content: cmp.Or(turn.Prompt, turn.UserMessage)})
		added := turn.Interjections
		interject := func(before int) {
			for ; len(added) > 0 && added[0].AfterStep < before; added = added[1:] {
				if last := &messages[len(messages)-1]; last.Role == "user" {
					last.Content += "\n" + added[0].Text
				} else {
					messages = append(messages, message{Role: "user", Content: added[0].Text})
				}
			}
		}
		reply := 0
		for i, call := range turn.ToolCalls {
			if i == 0 || call.Step != turn.ToolCalls[i-1].Step {
				interject(call.Step)
				reply, messages = len(messages), append(messages, message{Role: "assistant", Content: call.Said})
			}
			calls++
			id := fmt.Sprintf("call%05d", calls) // the nine characters that Mistral's templates insist on
			messages[reply].ToolCalls = append(messages[reply].ToolCalls, toolCall{id, "function", function{call.Name, call.Arguments}})
			messages = append(messages, message{Role: "tool", Content: call.Result, ToolCallID: id})
		}
		interject(1 << 30)
		messages = append(messages, message{Role: "assistant", Content: turn.AssistantMessage})
	}
	return messages
}
