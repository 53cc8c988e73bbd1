package engine

import (
	"errors"

	"osagent/backend/internal/chatlist"
	"osagent/backend/protocol"
)

type (
	// ChatList finds, lists, renames and exports chats.
	ChatList = chatlist.List
	// ChatQuery chooses a page of it.
	ChatQuery = chatlist.Query
)

// Chats returns the list.
func (e *Engine) Chats() ChatList {
	return ChatList{Store: e.store, Log: e.logOf, Changed: e.teller(protocol.ChatsChanged), AutomationName: func(id string) string {
		found, _ := e.Automations().Find(id) // there may be none
		return found.Plan.Name
	}}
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
