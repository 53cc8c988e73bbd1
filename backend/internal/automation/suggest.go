package automation

import (
	"slices"
	"strings"
	"unicode"
)

// The hints show a small model the call. Without one, it does the task once, or only promises to.
const (
	scheduleHint = `[If this is for later, do not do it now. Reply with a tool call like this, in the user's words: ` +
		`{"name":"use_tool","arguments":{"name":"automation_create","arguments":{"name":"Short name","when":"every Monday at 9","prompt":"The task"}}}]`
	watchHint = `[If this is for files that come later, do not do it now. Reply with a tool call like this, in the user's words: ` +
		`{"name":"use_tool","arguments":{"name":"automation_create","arguments":{"name":"Short name","watch":"~/Folder","prompt":"The task"}}}]`
)

// Hint returns a note for a message whose English words ask for later work, and "" for any other.
func Hint(message string) string {
	words := strings.FieldsFunc(strings.ToLower(message[:min(len(message), 2000)]), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	// follows reports whether one of the words in then comes soon after one of those in first.
	follows := func(first string, within int, then string) bool {
		among := func(list, word string) bool {
			return slices.Contains(strings.Fields(list), word) || slices.Contains(strings.Fields(list), strings.TrimSuffix(word, "s"))
		}
		for i, word := range words {
			if among(first, word) && slices.ContainsFunc(words[i+1:min(i+1+within, len(words))], func(word string) bool { return among(then, word) }) {
				return true
			}
		}
		return false
	}
	const (
		spans = "minute hour day weekday weekend week month morning evening night monday tuesday wednesday thursday friday saturday sunday"
		comes = "land arrive appear drop dropped added saved downloaded show"
	)
	switch {
	case follows("whenever whatever anything", 6, comes), follows("when", 3, "new") && follows("new", 4, comes), follows("watch", 3, "folder download desktop"):
		return watchHint
	case follows("every", 2, spans), follows("each", 1, spans) && follows(spans, 1, "at"), follows("daily nightly weekly monthly tomorrow tonight", 1, "at on"),
		follows("remind", 1, "me") && !follows("me", 1, "what how who where which why"), len(words) > 0 && words[0] == "in" && follows("in", 3, "minute hour"):
		return scheduleHint
	}
	return ""
}
