package repl

import (
	"strings"
	"time"

	"osagent/app/console"
	"osagent/app/plain"
	"osagent/app/repl/slash"
	"osagent/backend/protocol"
)

// interruptWindow is how soon a second Ctrl-C must come, to exit.
const interruptWindow = 2 * time.Second

func (s *session) awaitsSecondInterrupt() bool { return time.Since(s.interrupted) < interruptWindow }

func (s *session) press(event console.Event) {
	if event.Key == console.Resized {
		return
	}
	again := s.awaitsSecondInterrupt()
	s.interrupted = time.Time{}
	switch {
	case event.Key == console.Ended:
		s.exit = plain.ErrStopped
	case event.Key == "ctrl+c":
		s.interrupt(again)
	case event.Key == "ctrl+z":
		s.exit = s.console.Suspend()
	case event.Key == "ctrl+l":
		s.console.Clear()
	case event.Key == "ctrl+o":
		s.view.showWhole()
	case s.question != nil && s.answerKey(event):
	case s.composer.menuKey(event):
	case event.Key == "esc" && s.busy():
		s.stop()
	case event.Key == "ctrl+d" && s.composer.editor.Text() == "":
		s.Exit()
	case event.Key == "enter" && !strings.HasSuffix(s.composer.editor.Before(), `\`):
		s.enter()
	default:
		s.composer.edit(event)
	}
}

func (s *session) interrupt(again bool) {
	s.interrupted = time.Now()
	switch {
	case again:
		s.Exit()
	case s.busy():
		s.stop()
	default:
		s.composer.take() // Up brings it back
	}
}

func (s *session) Exit() {
	if s.exit = errExit; s.view.state == protocol.Running {
		s.exit = plain.ErrStopped
	}
}

// enter leaves what was typed in place if it could not be sent.
func (s *session) enter() {
	typed, text := s.composer.take()
	if text == "" {
		return
	}
	err := s.submit(typed, text)
	if _, isCommand := slash.Find(text); s.Report(err) && !isCommand {
		s.composer.editor.Set(typed)
	}
}
