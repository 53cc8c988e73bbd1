// Package chatlist finds, lists, renames and exports chats.
package chatlist

import (
	"errors"
	"strings"

	"osagent/backend/internal/export"
	"osagent/backend/internal/savefile"
	"osagent/backend/internal/store"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// List is the chats of one engine.
type List struct {
	Store *store.Store
	// Log returns a chat's log, once a run whose process has died is closed.
	Log func(chat string) (transcript.Log, error)
	// AutomationName is "" for one that is gone.
	AutomationName func(id string) string
	Changed        func()
}

// Get returns one chat, without its log.
func (l List) Get(id string) (protocol.Chat, error) {
	chat, err := l.Store.Chat(id)
	chats, err := l.withTrueStates([]protocol.Chat{chat}, err)
	return chats[0], err
}

// Find returns the chat whose id starts with some characters, if only one does.
func (l List) Find(prefix string) (protocol.Chat, error) { return l.Store.FindChat(prefix) }

// Count returns how many there are, archived or not.
func (l List) Count() (int, error) { return l.Store.CountChats() }

// Query chooses a page of chats.
type Query struct {
	// Text, unless it is blank, is looked for in the titles and messages of all chats, archived or not.
	Text          string
	Archived      bool
	Limit, Offset int
}

// Page returns the pinned chats, then the latest.
func (l List) Page(query Query) ([]protocol.Chat, error) {
	switch text := strings.TrimSpace(query.Text); {
	case text != "":
		return l.withTrueStates(l.Store.SearchChats(text, query.Limit, query.Offset))
	case query.Archived:
		return l.withTrueStates(l.Store.ArchivedChats(query.Limit, query.Offset))
	}
	return l.withTrueStates(l.Store.Chats(query.Limit, query.Offset))
}

// Recent is the first page of those that are not archived.
func (l List) Recent(limit int) ([]protocol.Chat, error) { return l.Page(Query{Limit: limit}) }

// withTrueStates closes the runs whose process has died.
func (l List) withTrueStates(chats []protocol.Chat, err error) ([]protocol.Chat, error) {
	for i, listed := range chats {
		if listed.State != protocol.Running || err != nil {
			continue
		}
		var log transcript.Log
		if log, err = l.Log(listed.ID); err == nil {
			chats[i].State = log.State()
		} else if errors.Is(err, store.ErrNoChat) { // deleted meanwhile
			err = nil
		}
	}
	return chats, err
}

// Change renames, pins or archives a chat.
func (l List) Change(id string, change protocol.ChatChange) (protocol.Chat, error) {
	changed, err := l.Store.ChangeChat(id, change)
	if err == nil {
		l.Changed()
	}
	return changed, err
}

// HasRun reports whether a message began the run in this chat.
func (l List) HasRun(id, run string) bool {
	_, err := l.Store.RunTitle(id, run)
	return err == nil
}

// Export returns a chat as Markdown.
func (l List) Export(id string) (protocol.Export, error) {
	log, err := l.Log(id)
	if err != nil {
		return protocol.Export{}, err
	}
	chat, err := l.Store.Chat(id)
	if err != nil {
		return protocol.Export{}, err
	}
	return export.Markdown(chat, l.AutomationName(chat.Automation), log), nil
}

// ExportTo writes that to a path that the user chose.
func (l List) ExportTo(id, path string) error {
	document, err := l.Export(id)
	if err != nil {
		return err
	}
	return savefile.To(path, strings.NewReader(document.Markdown))
}
