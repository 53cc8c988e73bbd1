package engine

import (
	"io"

	"osagent/backend/internal/uploads"
	"osagent/backend/protocol"
)

// MaxUploadBytes bounds an upload.
const MaxUploadBytes = uploads.MaxBytes

// ErrUploadTooLarge means that an upload is over MaxUploadBytes.
var ErrUploadTooLarge = uploads.ErrTooLarge

// checkDraftKey allows a chat's id, or the name of a window, for the chat that it has yet to start.
func (e *Engine) checkDraftKey(key string) (err error) {
	if key != "overlay" && key != "main" {
		_, err = e.store.Chat(key)
	}
	return err
}

// Draft returns what was typed and not sent, or an empty message.
func (e *Engine) Draft(key string) (protocol.Message, error) {
	if err := e.checkDraftKey(key); err != nil {
		return protocol.Message{}, err
	}
	return e.store.Draft(key)
}

// SaveDraft replaces a draft. An empty message deletes it.
func (e *Engine) SaveDraft(key string, message protocol.Message) error {
	if err := e.checkDraftKey(key); err != nil {
		return err
	}
	if err := checkSize(message); err != nil {
		return err
	}
	return e.store.SaveDraft(key, message)
}

func (e *Engine) stage() uploads.Stage { return uploads.Stage(e.dir.Uploads()) }

// Upload stages a file, which a message to any chat may then attach.
func (e *Engine) Upload(name string, content io.Reader) (protocol.Location, error) {
	if inUse, err := e.store.DraftAttachments(); err == nil {
		e.stage().Sweep(inUse)
	}
	path, err := e.stage().Add(name, content)
	return protocol.Location{Path: path}, err
}
