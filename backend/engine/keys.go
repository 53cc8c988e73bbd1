package engine

import (
	"osagent/backend/internal/apikeys"
	"osagent/backend/protocol"
)

type (
	// KeyBook is the keys to the HTTP API.
	KeyBook = apikeys.Book
	// Thread is a Chat Completions client's place in a chat.
	Thread = apikeys.Thread
)

// ErrNoKey means that a key is not in the book.
var ErrNoKey = apikeys.ErrNoKey

// Keys returns the book.
func (e *Engine) Keys() KeyBook {
	return KeyBook{DB: e.saved.DB(), Workspace: e.realWorkspace, Agent: e.Agents().Known, Changed: e.teller(protocol.KeysChanged)}
}
