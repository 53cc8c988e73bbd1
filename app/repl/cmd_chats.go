package repl

import (
	"errors"

	"osagent/app/console"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register(
		command{name: "new", help: "Start another chat, and keep this one", whenIdle: true, run: (*session).newChat},
		command{name: "reset", help: "Archive this chat, and start afresh", bare: true, whenIdle: true, run: (*session).reset},
		command{name: "resume", usage: "[ID]", help: "Go on with another chat", whenIdle: true, run: (*session).resume},
	)
}

func (s *session) newChat(string) error {
	s.startAfresh()
	s.tell("This is a new chat.")
	return nil
}

func (s *session) reset(string) error {
	if s.chat.ID == "" {
		s.tell("This chat is new already.")
		return nil
	}
	archived, err := s.engine.Chats().Change(s.chat.ID, protocol.ChatChange{Archived: new(true)})
	if err != nil && !errors.Is(err, engine.ErrNoChat) {
		return err
	}
	if s.startAfresh(); err == nil {
		s.tell("Archived; /resume " + archived.ID + " brings it back. This is a new chat.")
	}
	return nil
}

func (s *session) resume(id string) error {
	chat, err := Pick(s.console, s.engine, id)
	if err == nil {
		s.open(chat, chat.Workspace != s.chat.Workspace || chat.Agent != s.chat.Agent)
	}
	return err
}

// Pick returns the chat whose id starts so or, given "", the one that the user chooses.
func Pick(c *console.Console, e *engine.Engine, id string) (protocol.Chat, error) {
	if id != "" {
		return e.Chats().Find(id)
	}
	const mostOffered = 200
	chats, err := e.Chats().Recent(mostOffered)
	if err != nil {
		return protocol.Chat{}, err
	} else if len(chats) == 0 {
		return protocol.Chat{}, errors.New("there is no chat to resume; `osagent list --archived` shows those that were put away")
	}
	var options []console.Option
	for _, chat := range chats {
		options = append(options, console.Option{Title: words.Title(chat), Detail: words.Dotted(words.Ago(chat.UpdatedAt), words.Where(chat))})
	}
	at, err := c.Pick("Chat", options, 0)
	return chats[at], err
}
