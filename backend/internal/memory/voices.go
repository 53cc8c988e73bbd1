package memory

import (
	"slices"
	"strings"

	"osagent/backend/internal/fulltext"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// Voices tells a chat's text apart by who wrote it: the user, or a file, a page or a command.
type Voices struct {
	own     []string
	outside []string
}

// OwnWords returns a message without its fenced blocks, which is where piped and pasted text stands, and those blocks.
func OwnWords(message string) (own, quoted string) {
	var parts [2]strings.Builder
	fence := ""
	for line := range strings.Lines(message) {
		marks := strings.TrimSpace(line)
		marks = marks[:len(marks)-len(strings.TrimLeft(marks, "`"))]
		switch {
		case fence == "" && len(marks) >= 3:
			fence = marks
		case fence != "" && len(marks) >= len(fence):
			fence = ""
		default:
			parts[min(len(fence), 1)].WriteString(line)
		}
	}
	return strings.TrimSpace(parts[0].String()), parts[1].String()
}

// Hear sorts a log. The model's own replies count for neither, since they follow from the rest.
func Hear(log transcript.Log) (voices Voices) {
	var own strings.Builder
	hear := func(texts ...string) {
		voices.outside = append(voices.outside, slices.DeleteFunc(texts, func(text string) bool { return text == "" })...)
	}
	harmless := map[string]bool{}
	for _, entry := range log {
		switch record := entry.Body.Value.(type) {
		case protocol.UserMessage:
			typed, quoted := OwnWords(record.Text)
			own.WriteString(typed + "\n")
			hear(append([]string{quoted, record.Notes}, record.Attachments...)...)
		case protocol.Reading:
			hear(record.Text)
		case protocol.Answer:
			own.WriteString(record.Text + "\n" + record.Reason + "\n")
		case protocol.Reply:
			for _, call := range record.Calls {
				harmless[call.ID] = slices.Contains([]string{ToolName, "todo", "clarify", "find_tools"}, call.Name)
			}
		case protocol.ToolResult:
			if !harmless[record.CallID] && record.Status != protocol.CallBlocked {
				hear(record.Content)
			}
		}
	}
	voices.own = fulltext.Telling(own.String())
	return voices
}

// framing is the words in which a model reports what someone said.
var framing = strings.Fields("user users prefers prefer preference likes wants uses name named called always never lives works favourite favorite")

func content(text string) []string {
	return slices.DeleteFunc(fulltext.Telling(text), func(word string) bool { return slices.Contains(framing, word) })
}

// Said reports whether the user has said some of a text.
func (v Voices) Said(text string) bool { return shared(content(text), v.own) > 0 }

// Vouches reports whether a text can be taken as the user's. In a chat that has read nothing, all can. Otherwise
// most of its words must be the user's, which rules out a translation, and none of the rest from what was read.
func (v Voices) Vouches(text string) bool {
	if len(v.outside) == 0 {
		return true
	}
	words := content(text)
	others := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return shared([]string{word}, v.own) > 0 })
	if len(words) == 0 || 2*len(others) > len(words) {
		return false
	}
	return len(others) == 0 || !slices.ContainsFunc(v.outside, func(read string) bool { return shared(others, fulltext.Telling(read)) > 0 })
}
