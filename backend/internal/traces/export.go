package traces

import (
	"cmp"
	"encoding/json"
	"fmt"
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

// Example is one chat, with the turns that finished.
type Example struct {
	Messages []message `json:"messages"`
}

// Export gives each chat to write, and returns how many there were.
func (f Folder) Export(write func(Example) error) (chats int, err error) {
	err = f.each(func(s session) error {
		messages := s.messages()
		if len(messages) == 0 {
			return nil
		}
		chats++
		return write(Example{messages})
	})
	return chats, err
}

// Exported has a line of JSON for each.
func (f Folder) Exported() (export protocol.TraceExport, err error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	export.Chats, err = f.Export(func(example Example) error { return encoder.Encode(example) })
	export.Text = text.String()
	return export, err
}

// Save writes those lines to a full path. After an error, a file that was there is as it was.
func (f Folder) Save(path string) (chats int, err error) {
	export, err := f.Exported()
	if err != nil {
		return 0, err
	}
	return export.Chats, savefile.To(path, strings.NewReader(export.Text))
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
