package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"osagent/backend/model"
	"osagent/backend/protocol"
)

// ToolsRole marks the part that lists the tools.
const ToolsRole = "tools"

// Parts returns a request in the form that is kept, shown and compared.
func Parts(request model.Request) []protocol.PromptPart {
	parts := make([]protocol.PromptPart, 0, len(request.Messages)+1)
	if len(request.Tools) > 0 {
		var lines strings.Builder
		for _, tool := range request.Tools {
			fmt.Fprintf(&lines, "%s: %s %s\n", tool.Name, tool.Description, tool.Parameters)
		}
		parts = append(parts, protocol.PromptPart{Role: ToolsRole, Text: lines.String()})
	}
	for _, message := range request.Messages {
		parts = append(parts, Part(message))
	}
	return parts
}

// Part leaves out the ids of calls, which may be random.
func Part(message model.Message) protocol.PromptPart {
	part := protocol.PromptPart{Role: string(message.Role), Text: message.Content, Images: len(message.Images)}
	for _, call := range message.ToolCalls {
		part.Calls = append(part.Calls, protocol.ToolCall{Name: call.Name, Arguments: call.Arguments})
	}
	return part
}

func encode(parts []protocol.PromptPart) []byte {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for i := range parts {
		_ = encoder.Encode(&parts[i]) // text always encodes
	}
	return lines.Bytes()
}

func decode(lines []byte) (parts []protocol.PromptPart, err error) {
	for line := range bytes.Lines(lines) {
		var part protocol.PromptPart
		if err := json.Unmarshal(line, &part); err != nil {
			return nil, fmt.Errorf("the record of the request is damaged: %w", err)
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// What a prompt has changed of the one before it.
const (
	toolsChanged   = "tools"
	systemChanged  = "system"
	historyChanged = "history"
)

// firstChange names the part of an encoded prompt in which its first kept bytes end.
func firstChange(before []byte, kept int) string {
	switch line := before[bytes.LastIndexByte(before[:kept], '\n')+1:]; {
	case kept == len(before):
		return ""
	case bytes.HasPrefix(line, []byte(`{"role":"tools"`)):
		return toolsChanged
	case bytes.HasPrefix(line, []byte(`{"role":"system"`)):
		return systemChanged
	}
	return historyChanged
}
