package slash

import (
	"errors"

	"osagent/app/console"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register(
		command{name: "new", help: "Start another chat, and keep this one", whenIdle: true, run: newChat},
		command{name: "reset", help: "Archive this chat, and start afresh", bare: true, whenIdle: true, run: reset},
		command{name: "resume", usage: "[ID]", help: "Go on with another chat", whenIdle: true, run: resume},
	)
}

func newChat(env Env, _ string) error {
	env.StartAfresh()
	env.tell("This is a new chat.")
	return nil
}

func reset(env Env, _ string) error {
	if env.Chat.ID == "" {
		env.tell("This chat is new already.")
		return nil
	}
	archived, err := env.Engine.Chats().Change(env.Chat.ID, protocol.ChatChange{Archived: new(true)})
	if err != nil && !errors.Is(err, engine.ErrNoChat) {
		return err
	}
	if env.StartAfresh(); err == nil {
		env.tell("Archived; /resume " + archived.ID + " brings it back. This is a new chat.")
	}
	return nil
}

func resume(env Env, id string) error {
	chat, err := PickChat(env.Console, env.Engine, id)
	if err == nil {
		env.Open(chat, chat.Workspace != env.Chat.Workspace || chat.Agent != env.Chat.Agent)
	}
	return err
}

// PickChat returns the chat whose id starts so or, given "", the one that the user chooses.
func PickChat(c *console.Console, e *engine.Engine, id string) (protocol.Chat, error) {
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
