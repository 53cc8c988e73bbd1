package engine

import (
	"osagent/backend/internal/inbox"
	"osagent/backend/protocol"
)

// Inbox is what waits for an answer, and what happened while the user was away.
type Inbox = inbox.Box

// Inbox returns it.
func (e *Engine) Inbox() Inbox {
	return Inbox{DB: e.saved.DB(), Changed: e.teller(protocol.InboxChanged)}
}
