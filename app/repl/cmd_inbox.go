package repl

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
		arguments: (*session).inboxOptions, run: (*session).inbox,
	})
}

func (s *session) inboxOptions() (options []console.Option) {
	box, _ := s.engine.Inbox().List() // the command reports a failure
	for _, item := range box.Items {
		options = append(options, console.Option{Title: strconv.Itoa(item.ID), Detail: item.Label + ": " + item.Title})
	}
	return append(options, fixed("seen", "dismiss")(s)...)
}

func (s *session) inbox(argument string) (err error) {
	inbox := s.engine.Inbox()
	switch number, notNumber := strconv.Atoi(argument); {
	case notNumber == nil:
		return s.openItem(number)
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
		s.say(append(words.Inbox(box.Items).Lines(s.console.Width()), styled.Faint.Line("/inbox N opens one's chat, to read, answer or /undo."))...)
	} else if err == nil {
		s.tell(words.EmptyInbox)
	}
	return err
}

func (s *session) openItem(number int) error {
	item, err := s.engine.Inbox().Find(number)
	switch {
	case err != nil:
		return err
	case item.Chat == "" || !s.console.Live(): // which shows nothing of a chat that it opens
		s.tell(item.Label + ": " + item.Title + "\n" + item.Note)
	case s.view.state == protocol.Running:
		return errors.New("opening another chat has to wait for the task to end; Esc stops it")
	}
	if item.Chat != "" {
		err = s.resume(item.Chat)
	}
	return errors.Join(err, s.engine.Inbox().See(number))
}

// seeChat tells the inbox that the chat is on the screen.
func (s *session) seeChat() {
	if s.view.state == protocol.Waiting || s.view.state == protocol.Idle && s.chat.Automation != "" {
		_ = s.engine.Inbox().SeeChat(s.chat.ID) // it then stays new
	}
}

// automationName words whose run began a chat.
func (s *session) automationName(chat protocol.Chat) string {
	if found, err := s.engine.Automations().Find(chat.Automation); err == nil {
		return "the automation “" + found.Plan.Name + "” (/automations)"
	}
	return "an automation that has been removed"
}
