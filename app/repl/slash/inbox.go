package slash

import (
	"errors"
	"strconv"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

func init() {
	register(command{
		name: "inbox", usage: "[N|seen|dismiss]", help: "List what waits or has happened; open one, mark all as seen, or dismiss them",
		arguments: inboxOptions, run: inbox,
	})
}

func inboxOptions(env Env) (options []console.Option) {
	box, _ := env.Engine.Inbox().List() // the command reports a failure
	for _, item := range box.Items {
		options = append(options, console.Option{Title: strconv.Itoa(item.ID), Detail: item.Label + ": " + item.Title})
	}
	return append(options, fixed("seen", "dismiss")(env)...)
}

func inbox(env Env, argument string) (err error) {
	inbox := env.Engine.Inbox()
	switch number, notNumber := strconv.Atoi(argument); {
	case notNumber == nil:
		return openItem(env, number)
	case argument == "seen":
		err = inbox.SeeAll()
	case argument == "dismiss":
		err = inbox.Clear()
	case argument != "":
		err = errors.New("/inbox takes an item's number, seen or dismiss")
	}
	if err != nil {
		return err
	}
	box, err := inbox.List()
	if len(box.Items) > 0 {
		env.say(append(words.Inbox(box.Items).Lines(env.Console.Width()), styled.Faint.Line("/inbox N opens one's chat, to read, answer or /undo."))...)
	} else if err == nil {
		env.tell(words.EmptyInbox)
	}
	return err
}

func openItem(env Env, number int) error {
	item, err := env.Engine.Inbox().Find(number)
	switch {
	case err != nil:
		return err
	case item.Chat == "" || !env.Console.Live(): // which shows nothing of a chat that it opens
		env.tell(item.Label + ": " + item.Title + "\n" + item.Note)
	case env.State == protocol.Running:
		return errors.New("opening another chat has to wait for the task to end; Esc stops it")
	}
	if item.Chat != "" {
		err = resume(env, item.Chat)
	}
	return errors.Join(err, env.Engine.Inbox().See(number))
}
