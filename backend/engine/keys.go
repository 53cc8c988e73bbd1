package engine

import (
	"cmp"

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
	return KeyBook{DB: e.saved.DB(), Changed: func() { e.news.Changed(protocol.KeysChanged) }}
}

// AddKey makes a key, and returns it with its secret.
func (e *Engine) AddKey(request protocol.KeyRequest) (_ protocol.Key, err error) {
	if request.Workspace, err = e.realWorkspace(request.Workspace); err != nil {
		return protocol.Key{}, err
	}
	if _, err := e.Agents().Profile(request.Agent); err != nil {
		return protocol.Key{}, err
	}
	if request.Agent != "" {
		request.Agent = cmp.Or(AgentName(request.Agent), DefaultAgent)
	}
	return e.Keys().Add(request)
}

// CheckRun returns ErrNoChat unless a message began the run in this chat.
func (e *Engine) CheckRun(chatID, runID string) error {
	_, err := e.store.RunTitle(chatID, runID)
	return err
}
