package engine

import (
	"errors"
	"strings"

	"osagent/backend/internal/export"
	"osagent/backend/internal/savefile"
	"osagent/backend/protocol"
)

// Chat returns one chat, without its log.
func (e *Engine) Chat(id string) (protocol.Chat, error) {
	chat, err := e.store.Chat(id)
	chats, err := e.withTrueStates([]protocol.Chat{chat}, err)
	return chats[0], err
}

// FindChat returns the chat whose id starts with some characters, if only one does.
func (e *Engine) FindChat(prefix string) (protocol.Chat, error) { return e.store.FindChat(prefix) }

// CountChats returns how many there are, archived or not.
func (e *Engine) CountChats() (int, error) { return e.store.CountChats() }

// Chats returns a page of the chats that are not archived: the pinned ones, then the latest.
func (e *Engine) Chats(limit, offset int) ([]protocol.Chat, error) {
	return e.withTrueStates(e.store.Chats(limit, offset))
}

// ArchivedChats is Chats for those that are.
func (e *Engine) ArchivedChats(limit, offset int) ([]protocol.Chat, error) {
	return e.withTrueStates(e.store.ArchivedChats(limit, offset))
}

// SearchChats is Chats for all that hold text in their title or in a message.
func (e *Engine) SearchChats(text string, limit, offset int) ([]protocol.Chat, error) {
	return e.withTrueStates(e.store.SearchChats(text, limit, offset))
}

// withTrueStates closes the runs whose process has died.
func (e *Engine) withTrueStates(chats []protocol.Chat, err error) ([]protocol.Chat, error) {
	for i, listed := range chats {
		if listed.State == protocol.Running && err == nil {
			err = e.with(listed.ID, func(c *chat) error {
				defer func() { chats[i].State = c.log.State() }()
				return c.catchUp()
			})
			if errors.Is(err, ErrNoChat) { // deleted meanwhile
				err = nil
			}
		}
	}
	return chats, err
}

// ChangeChat renames, pins or archives a chat.
func (e *Engine) ChangeChat(id string, change protocol.ChatChange) (protocol.Chat, error) {
	changed, err := e.store.ChangeChat(id, change)
	return changed, e.announce(protocol.ChatsChanged, err)
}

// DeleteChat stops a chat's run and jobs, ends its watchers, and removes all of it, and all that was learnt from it, but its undo history.
func (e *Engine) DeleteChat(id string) error {
	var deleted *chat
	err := e.withStopped(id, func(*run) bool { return true }, func(c *chat) error {
		lock, err := c.claim(lockPatience)
		if err != nil {
			return err
		}
		if len(c.log) > 0 {
			e.history.Finish(c.lastRunID()) // which may be waiting
		}
		if err = errors.Join(e.Memory().Of(c.memoryOf).ForgetChat(id), e.Skills().ForgetChat(id), e.Traces().Forget(id)); err == nil {
			err = e.store.DeleteChat(id)
		}
		if err := errors.Join(err, lock.Close()); err != nil {
			return err
		}
		c.deleted, deleted = true, c
		c.feed.Fail(ErrNoChat)
		return nil
	})
	if err != nil {
		return err
	}
	e.news.Changed(protocol.ChatsChanged)
	e.Unload(id)
	return deleted.removeSession()
}

// Export returns a chat as Markdown.
func (e *Engine) Export(id string) (document protocol.Export, err error) {
	err = e.with(id, func(c *chat) error {
		stored, err := e.store.Chat(id)
		if err == nil {
			err = c.catchUp()
			automation, _ := e.Automations().Find(stored.Automation) // there may be none
			document = export.Markdown(stored, automation.Plan.Name, c.log)
		}
		return err
	})
	return document, err
}

// SaveExport writes a chat as Markdown to a path that the user chose.
func (e *Engine) SaveExport(id, path string) error {
	document, err := e.Export(id)
	if err != nil {
		return err
	}
	return savefile.To(path, strings.NewReader(document.Markdown))
}
