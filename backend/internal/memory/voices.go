package memory

import (
	"cmp"
	"slices"
	"strings"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// Voices tells a chat's text apart by who wrote it: the user, or a file, a page or a command.
type Voices struct {
	// own is the user's words, and clauses all that they typed.
	own, clauses []string
	outside      []string
	// readSince is whether anything has been read with or since their last message.
	readSince bool
	// handled words the changes to memory that the chat has made or suggested.
	handled []string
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
			voices.readSince = quoted != "" || len(record.Attachments) > 0
		case protocol.Remembered:
			voices.handled = append(voices.handled, record.Text)
		case protocol.Reading:
			hear(record.Text)
		case protocol.Answer:
			own.WriteString(record.Text + "\n" + record.Reason + "\n")
		case protocol.Reply:
			for _, call := range record.Calls {
				harmless[call.ID] = slices.Contains([]string{toolName, "todo", "clarify", "find_tools"}, call.Name)
			}
		case protocol.ToolResult:
			if !harmless[record.CallID] && record.Status != protocol.CallBlocked {
				hear(record.Content)
				voices.readSince = true
			}
		}
	}
	voices.own, voices.clauses = telling(own.String()), clauses(own.String())
	return voices
}

// saidMost leaves out what a model writes when it has nothing to report.
func (v Voices) saidMost(text string) bool {
	words := content(text)
	return len(words) > 0 && 2*shared(words, v.own) >= len(words)
}

// vouches reports whether a text can be taken as the user's. In a chat that has read nothing, all can. Otherwise
// most of its words must be the user's, which rules out a translation, none of the rest from what was read, and no "not" added or dropped.
func (v Voices) vouches(text string) bool {
	if len(v.outside) == 0 {
		return true
	}
	words := content(text)
	others := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return shared([]string{word}, v.own) > 0 })
	if len(words) == 0 || 2*len(others) > len(words) {
		return false
	}
	wasRead := len(others) > 0 && slices.ContainsFunc(v.outside, func(read string) bool { return shared(others, telling(read)) > 0 })
	return !wasRead && !slices.ContainsFunc(clauses(text), v.reverses)
}

// reverses reports whether a clause denies what the user's closest one affirms, or the other way round.
func (v Voices) reverses(clause string) (reversed bool) {
	words, most := content(clause), 1
	for _, own := range v.clauses {
		if count := shared(words, content(own)); count >= most {
			most, reversed = count, negated(own) != negated(clause)
		}
	}
	return reversed
}

// letsGo reports whether it can be taken as the user's wish that an edit's old line should go.
func (v Voices) letsGo(edit Edit) bool {
	return edit.Old == "" || len(v.outside) == 0 || !v.readSince && shared(content(cmp.Or(edit.Text, edit.Old)), v.own) > 0
}

// dealtWith reports whether the chat has already saved or suggested much the same, which the user may since have taken back.
func (v Voices) dealtWith(text string) bool {
	words := content(text)
	return slices.ContainsFunc(v.handled, func(done string) bool { return 2*shared(words, content(done)) >= len(words) })
}
