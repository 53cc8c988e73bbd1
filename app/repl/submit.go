package repl

import (
	"fmt"

	"osagent/app/console"
	"osagent/app/repl/slash"
	"osagent/app/styled"
	"osagent/backend/protocol"
)

// submit takes a line that was entered: a command, or a message.
func (s *session) submit(typed, text string) error {
	call, known := slash.Find(text)
	switch {
	case call.Message() != "":
		return s.send(typed, call.Message())
	case !known:
		if err := slash.CheckMessage(s.env(), text); err != nil && text != s.refused {
			s.refused = text
			return fmt.Errorf("%w Enter it again to send it as a message", err)
		}
		return s.send(typed, text)
	case s.console.Live():
		s.view.block(console.Marker.Add(styled.Bold, text).Cut(s.console.Width()))
	}
	defer s.refresh()
	return call.Run(s.env())
}

func (s *session) env() slash.Env {
	return slash.Env{Session: s, Console: s.console, Engine: s.engine, Chat: s.chat, State: s.view.state, Folder: s.view.folder, Sources: &s.view.sources}
}

// send takes its attachments from typed, which leaves out long pastes, whose @ signs mean nothing.
func (s *session) send(typed, text string) error {
	message := protocol.Message{Text: text, Attachments: mentioned(typed, s.pathBase())}
	return s.Start(func(chatID string) (protocol.Started, error) { return s.engine.Submit(chatID, message) })
}
