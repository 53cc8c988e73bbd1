// Package compose serves a message until it is sent: drafts, uploads, piped input, and the completion of file names.
package compose

import (
	"context"
	"errors"
	"fmt"
	"io"

	"osagent/backend/internal/config"
	"osagent/backend/internal/mention"
	"osagent/backend/internal/piped"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/store"
	"osagent/backend/internal/uploads"
	"osagent/backend/internal/workspace"
	"osagent/backend/protocol"
)

const (
	// MaxMessageBytes is several times what the largest context windows hold.
	MaxMessageBytes = 8 << 20
	maxAttachments  = 1000
)

// CheckSize refuses a message that is over the limits.
func CheckSize(message protocol.Message) error {
	switch {
	case len(message.Text)+len(message.Preface) > MaxMessageBytes:
		return fmt.Errorf("the message is longer than %d MB; attach it as a file instead", MaxMessageBytes>>20)
	case len(message.Attachments) > maxAttachments:
		return fmt.Errorf("a message can have %d attachments; attach their folder instead", maxAttachments)
	}
	return nil
}

// Composer is safe for concurrent use.
type Composer struct {
	Store *store.Store
	Stage uploads.Stage
	// Fence has the home and data folders, which decide what is never offered.
	Fence    sandbox.Policy
	Settings func() (config.Config, error)
	// FolderOf returns where a chat works, and UserFolders Downloads and the like.
	FolderOf     func(protocol.Chat) string
	UserFolders  func() []workspace.Folder
	ChatsChanged func()
}

// checkDraftKey allows a chat's id, or the name of a window, for the chat that it has yet to start.
func (c Composer) checkDraftKey(key string) (err error) {
	if key != "overlay" && key != "main" {
		_, err = c.Store.Chat(key)
	}
	return err
}

// Draft returns what was typed and not sent, or an empty message.
func (c Composer) Draft(key string) (protocol.Message, error) {
	if err := c.checkDraftKey(key); err != nil {
		return protocol.Message{}, err
	}
	return c.Store.Draft(key)
}

// SaveDraft replaces a draft. An empty message deletes it.
func (c Composer) SaveDraft(key string, message protocol.Message) error {
	if err := c.checkDraftKey(key); err != nil {
		return err
	}
	if err := CheckSize(message); err != nil {
		return err
	}
	err := c.Store.SaveDraft(key, message)
	if chat, unknown := c.Store.Chat(key); err == nil && unknown == nil && chat.Title == "" { // it is listed only while it has a draft
		c.ChatsChanged()
	}
	return err
}

// Upload stages a file, which a message to any chat may then attach.
func (c Composer) Upload(name string, content io.Reader) (protocol.Location, error) {
	if inUse, err := c.Store.DraftAttachments(); err == nil {
		c.Stage.Sweep(inUse)
	}
	path, err := c.Stage.Add(name, content)
	return protocol.Location{Path: path}, err
}

// Piped makes a message of a prompt and of what a pipe gives. What is not text, or is
// too long for a small context, is attached.
func (c Composer) Piped(prompt string, input io.Reader) (protocol.Message, error) {
	settings, err := c.Settings()
	if err != nil {
		return protocol.Message{}, err
	}
	// About 2,000 tokens of a log, or a quarter of a smaller window.
	return piped.Message(prompt, input, min(6000, settings.Agent.ContextCeiling()*3/4), func(name string, content io.Reader) (string, error) {
		saved, err := c.Upload(name, content)
		return saved.Path, err
	})
}

// Said returns the user's latest messages in all chats, the last one first.
func (c Composer) Said(limit int) ([]string, error) { return c.Store.Said(limit) }

// FindFiles completes a name or a path, in a chat's workspace (or, with no chat yet, in folder) and, unless that is
// one of the user's choosing, in their Downloads and the like. With neither chat nor folder, only in those.
func (c Composer) FindFiles(ctx context.Context, chatID, folder, query string) ([]protocol.Location, error) {
	const longestPath = 4096
	if len(query) > longestPath {
		return nil, errors.New("that is too long to be a file's name")
	}
	places := mention.Places{Home: c.Fence.Home, Hidden: c.Fence.Hidden()}
	chat := protocol.Chat{Workspace: folder}
	if chatID != "" {
		var err error
		if chat, err = c.Store.Chat(chatID); err != nil {
			return nil, err
		}
	}
	if chatID != "" || folder != "" {
		places.Roots = []string{c.FolderOf(chat)}
	}
	if chat.Workspace == "" {
		places.Roots = append(places.Roots, workspace.Paths(c.UserFolders())...)
	}
	return places.Find(ctx, query), nil
}
