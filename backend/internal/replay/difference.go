package replay

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"osagent/backend/internal/ledger"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

func partOf(reply protocol.Reply) protocol.PromptPart {
	part := protocol.PromptPart{Role: string(model.Assistant), Text: reply.Text}
	for _, call := range reply.Calls {
		part.Calls = append(part.Calls, protocol.ToolCall{Name: call.Name, Arguments: call.Arguments})
	}
	return part
}

func wordPart(part protocol.PromptPart) string {
	lines := []string{part.Text}
	for _, call := range part.Calls {
		lines = append(lines, call.Name+" "+call.Arguments)
	}
	if part.Images > 0 {
		lines = append(lines, fmt.Sprintf("[images: %d]", part.Images))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// firstDifference names the part in which two prompts first differ, and words it in each.
func firstDifference(then, now []protocol.PromptPart) (part, was, is string) {
	number := 1
	for len(then) > 0 && len(now) > 0 && reflect.DeepEqual(then[0], now[0]) {
		if then[0].Role != ledger.ToolsRole {
			number++
		}
		then, now = then[1:], now[1:]
	}
	before, after := append(then, protocol.PromptPart{})[0], append(now, protocol.PromptPart{})[0]
	switch {
	case before.Role == ledger.ToolsRole && after.Role != ledger.ToolsRole:
		return "no tools", before.Text, ""
	case after.Role == ledger.ToolsRole && before.Role != ledger.ToolsRole:
		return "tools, where it had none", "", after.Text
	case before.Role == ledger.ToolsRole:
		part = "other tools"
	case before.Role == string(model.System):
		part = "another system text"
	default:
		part = fmt.Sprint("another message ", number)
	}
	return part, wordPart(before), wordPart(after)
}

func diff(then, now string) string {
	ended := func(text string) string {
		if text == "" {
			return ""
		}
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	return udiff.Unified("record", "replay", ended(then), ended(now))
}
