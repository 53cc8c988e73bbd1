package slash

import (
	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/wizard"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// Env is what a command works with.
type Env struct {
	Session
	Console *console.Console
	Engine  *engine.Engine
	// Chat, State and Folder are as they were when the command was entered. A new chat has no ID yet.
	Chat    protocol.Chat
	State   protocol.ChatState
	Folder  words.Folder
	Sources *Sources
}

// Session is all that a command can do to the chat on show.
type Session interface {
	// Open shows another chat, or an empty one if it has no ID.
	Open(chat protocol.Chat, withSummary bool)
	// StartAfresh opens an empty chat with the same folder and agent.
	StartAfresh()
	// Start follows the run that begin starts or joins.
	Start(begin func(chatID string) (protocol.Started, error)) error
	// Report shows a failure, and says whether there was one.
	Report(err error) bool
	// Exit ends the session once the command has returned.
	Exit()
}

func (env Env) say(lines ...styled.Line) {
	for _, line := range lines {
		env.Console.Print(line.Wrap(env.Console.Width())...)
	}
}

func (env Env) tell(text string) { env.say(styled.Plain.Lines(text)...) }

func (env Env) show(table styled.Table) { env.Console.Print(table.Lines(env.Console.Width())...) }

func (env Env) wizard() wizard.Wizard { return wizard.Wizard{Console: env.Console, Engine: env.Engine} }

func (env Env) snapshot() (protocol.Snapshot, error) {
	if env.Chat.ID == "" {
		return protocol.Snapshot{}, nil
	}
	return env.Engine.Snapshot(env.Console.Context(), env.Chat.ID)
}
