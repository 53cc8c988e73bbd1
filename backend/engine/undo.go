package engine

import (
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

type (
	// UndoBook shows what runs did to files, and takes it back.
	UndoBook = undo.Book
	// Within says whose history is meant.
	Within = undo.Within
)

// History returns the book.
func (e *Engine) History() UndoBook {
	return UndoBook{History: e.history, Chats: e.store, Changed: e.teller(protocol.FilesChanged)}
}

// prepareDelay lets the first request leave ahead of the work of a first checkpoint.
const prepareDelay = 100 * time.Millisecond

// prepareUndo starts a folder's first checkpoint. If it fails, the first step that writes says why.
func (e *Engine) prepareUndo(folder string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.ctx.Err() != nil {
		return
	}
	e.runs.Go(func() {
		select {
		case <-e.ctx.Done():
			return
		case <-time.After(prepareDelay):
		}
		settings, err := e.settings()
		if err != nil || settings.Tools.Policy == config.PolicyOff || settings.Tools.Policy == config.PolicyReadOnly {
			return
		}
		_ = e.history.Prepare(e.ctx, undo.Area{Folders: []string{folder}, Hidden: e.fence().Hidden()})
	})
}
