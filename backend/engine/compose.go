package engine

import (
	"context"
	"errors"
	"io"

	"osagent/backend/internal/mention"
	"osagent/backend/internal/piped"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/uploads"
	"osagent/backend/internal/workspace"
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
	err := e.store.SaveDraft(key, message)
	if chat, unknown := e.store.Chat(key); unknown == nil && chat.Title == "" { // it is listed only while it has a draft
		return e.announce(protocol.ChatsChanged, err)
	}
	return err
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

// Piped makes a message of a prompt and of what a pipe gives. What is not text, or is
// too long for a small context, is attached.
func (e *Engine) Piped(prompt string, input io.Reader) (protocol.Message, error) {
	settings, err := e.settings()
	if err != nil {
		return protocol.Message{}, err
	}
	// About 2,000 tokens of a log, or a quarter of a smaller window.
	return piped.Message(prompt, input, min(6000, settings.Agent.ContextCeiling()*3/4), func(name string, content io.Reader) (string, error) {
		saved, err := e.Upload(name, content)
		return saved.Path, err
	})
}

// Said returns the user's latest messages in all chats, the last one first.
func (e *Engine) Said(limit int) ([]string, error) { return e.store.Said(limit) }

// FindFiles completes a name or a path, in a chat's workspace and, unless that is one of the
// user's choosing, in their Downloads and the like. With neither chat nor folder, only in those.
func (e *Engine) FindFiles(ctx context.Context, within Within, query string) ([]protocol.Location, error) {
	const longestPath = 4096
	if len(query) > longestPath {
		return nil, errors.New("that is too long to be a file's name")
	}
	places := mention.Places{Home: e.home, Hidden: sandbox.Policy{Home: e.home, Data: e.dir}.Hidden()}
	chat := protocol.Chat{Workspace: within.Folder}
	if within.Chat != "" {
		var err error
		if chat, err = e.store.Chat(within.Chat); err != nil {
			return nil, err
		}
	}
	if within != (Within{}) {
		places.Roots = []string{e.Folder(chat)}
	}
	if chat.Workspace == "" {
		places.Roots = append(places.Roots, workspace.Paths(e.userFolders())...)
	}
	return places.Find(ctx, query), nil
}
