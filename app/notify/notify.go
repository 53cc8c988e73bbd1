// Package notify shows the system's notifications. Their text is never taken for markup or code.
package notify

import (
	"strings"
	"unicode"

	"osagent/backend/protocol"
)

// The most characters shown.
const titleLimit, bodyLimit = 80, 240

// Note is one notification.
type Note struct {
	// Page is the protocol.Destination that a click opens. A Note replaces the last with the same Page.
	Page        string
	Title, Body string
}

// About words a change in a chat, and returns false if it is not worth a notification.
func About(change protocol.Change) (Note, bool) {
	if change.Chat == nil {
		return Note{}, false
	}
	var lead, text string
	switch ended := change.Ended; {
	case ended == nil && change.Chat.State == protocol.Waiting:
		lead, text = "Needs your answer", change.Text
	case ended == nil, change.Chat.Origin == protocol.APIOrigin: // a program is waiting for that, and not the user
		return Note{}, false
	case ended.Status == protocol.Finished:
		lead, text = "Done", change.Text
	case ended.Status == protocol.Partial:
		lead, text = "Partly done", change.Text
	case ended.Status == protocol.Failed:
		lead, text = "Failed", ended.Error
	default: // the user stopped it, or quit
		return Note{}, false
	}
	if change.Chat.Title != "" {
		lead += ": " + change.Chat.Title
	}
	return Note{Page: "chat/" + change.Chat.ID, Title: lead, Body: text}, true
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
