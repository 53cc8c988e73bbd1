package engine

import (
	"osagent/backend/internal/inbox"
	"osagent/backend/protocol"
)

// Inbox is what waits for an answer, and what happened while the user was away.
type Inbox = inbox.Box

// ErrNoItem means that the inbox has none of that number.
var ErrNoItem = inbox.ErrNoItem

// Inbox returns it.
func (e *Engine) Inbox() Inbox {
	return Inbox{DB: e.saved.DB(), Changed: func() { e.news.Changed(protocol.InboxChanged) }}
}
