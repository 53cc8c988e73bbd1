// Package notify shows the system's notifications. Their text is never taken for markup or code.
package notify

import (
	"strings"
	"unicode"
)

// The most characters shown.
const titleLimit, bodyLimit = 80, 240

// Note is one notification.
type Note struct {
	// A Note takes the place of the last with the same Key.
	Key         string
	Title, Body string
	// Page is the protocol.Destination that a click opens.
	Page string
	// Item is that of the inbox, if it tells of one. Subject names Chat, or its automation.
	Item          int
	Chat, Subject string
	// Run, if set, gives it an Undo button.
	Run string
}

// Line makes text one line of at most limit characters, with nothing that D-Bus, XML or a command refuses.
func Line(text string, limit int) string {
	letters := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Noncharacter_Code_Point, r)
	}), " "))
	if len(letters) > limit {
		return strings.TrimSpace(string(letters[:limit-1])) + "…"
	}
	return string(letters)
}

func (n Note) fitted() Note {
	n.Title, n.Body = Line(n.Title, titleLimit), Line(n.Body, bodyLimit)
	return n
}

var escapeMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
