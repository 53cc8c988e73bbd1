package cli

import (
	"errors"

	"osagent/app/console"
	"osagent/app/repl"
	"osagent/app/repl/slash"
	"osagent/app/stdio"
	"osagent/app/wizard"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

const chatName = "chat"

func init() {
	register[chatCommand](chatGroup, chatName, "Go on with this folder's last chat. This is the default.", `default:"1"`)
	register[newCommand](chatGroup, "new", "Start another chat in this folder.")
	register[resumeCommand](chatGroup, "resume", "Go on with any chat, in its own folder.")
}

type (
	chatCommand   struct{}
	newCommand    struct{}
	resumeCommand struct {
		ID string `arg:"" optional:"" complete:"chats" help:"Its id, or the start of that. Without one, you pick from a list."`
	}
)

func (chatCommand) Run(in invocation) error {
	if in.flags.Config {
		return in.withConsole(func(c *console.Console, e *engine.Engine) error { return wizard.Wizard{Console: c, Engine: e}.Run() })
	}
	return in.converse(func(_ *console.Console, e *engine.Engine) (protocol.Chat, error) { return in.chatHere(e, true) })
}

func (newCommand) Run(in invocation) error {
	return in.converse(func(_ *console.Console, e *engine.Engine) (protocol.Chat, error) { return in.chatHere(e, false) })
}

func (r resumeCommand) Run(in invocation) error {
	if r.ID == "" && !stdio.CanAsk() {
		return usageError{errors.New("name the chat to resume; `osagent list` shows the ids")}
	}
	return in.converse(func(c *console.Console, e *engine.Engine) (protocol.Chat, error) {
		chat, err := slash.PickChat(c, e, r.ID)
		return chat, listHint(err)
	})
}

// withConsole gives the terminal back before the engine closes, which can take a moment.
func (in invocation) withConsole(work func(*console.Console, *engine.Engine) error) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		c, err := console.Open(in.ctx)
		if err != nil {
			return err
		}
		defer c.Close()
		if err = work(c, e); errors.Is(err, console.ErrBack) || errors.Is(err, console.ErrCancelled) {
			return errInterrupted
		}
		return err
	})
}

func (in invocation) converse(choose func(*console.Console, *engine.Engine) (protocol.Chat, error)) error {
	return in.withConsole(func(c *console.Console, e *engine.Engine) error {
		chat, err := choose(c, e)
		if err != nil {
			return err
		}
		if setup := (wizard.Wizard{Console: c, Engine: e}); !in.flags.SkipConfig && stdio.CanAsk() && setup.IsFirstRun() {
			if err := setup.Run(); err != nil && !errors.Is(err, console.ErrBack) {
				return err
			}
			c.Aside(nil)
		}
		return repl.Run(c, e, repl.Options{Chat: chat, Detail: in.flags.detail()})
	})
}

// chatHere returns the current folder's last chat if that is wanted and is no other agent's than --agent, or else one that has no ID yet.
func (in invocation) chatHere(e *engine.Engine, last bool) (fresh protocol.Chat, err error) {
	fresh.Agent = engine.AgentName(in.flags.Agent)
	folder, err := currentFolder()
	if err == nil {
		fresh.Workspace, err = e.Workspace(folder)
	}
	if err != nil || !last && !in.flags.Reset {
		return fresh, err
	}
	chat, err := e.LatestChat(fresh.Workspace)
	switch {
	case errors.Is(err, engine.ErrNoChat), err == nil && in.flags.Agent != "" && chat.Agent != fresh.Agent:
		return fresh, nil
	case err != nil || !in.flags.Reset:
		return chat, err
	}
	_, err = e.Chats().Change(chat.ID, protocol.ChatChange{Archived: new(true)})
	return fresh, err
}
