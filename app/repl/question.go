package repl

import (
	"errors"
	"strings"
	"time"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// A key that was meant for a message must never approve anything. So while a message is
// being typed, a question takes no keys until the typing has paused. And a yes that outlasts
// the call is taken only once there has been time to read it.
const (
	typingPause = time.Second
	readingTime = 400 * time.Millisecond
)

// question is the one that the chat waits on.
type question struct {
	protocol.Question
	asked time.Time
	// open is when it starts to take keys.
	open time.Time
	// reply is set while an answer is given in words.
	reply *console.Editor
}

func (q *question) settling() bool {
	return q != nil && time.Now().Before(q.open.Add(console.SpinEvery))
}

// followQuestion opens or closes the question, in step with the log. It may have been answered in a window.
func (s *session) followQuestion() {
	pending := s.view.pending
	if s.question != nil && (pending == nil || pending.ID != s.question.ID) {
		s.closeQuestion()
	}
	if pending == nil || s.question != nil {
		return
	}
	s.question = &question{Question: *pending, asked: time.Now()}
	if s.composer.editor.Text() != "" {
		s.question.open = time.Now().Add(typingPause)
	}
	if pending.Kind == protocol.Clarify {
		s.question.reply = &console.Editor{}
	}
	s.console.Ring()
}

// closeQuestion keeps an answer that was begun and not sent.
func (s *session) closeQuestion() {
	if q := s.question; q != nil && q.reply != nil && s.composer.editor.Text() == "" {
		s.composer.editor.Set(q.reply.Text())
	}
	s.question = nil
}

// answerKey reports whether the question took the key.
func (s *session) answerKey(event console.Event) bool {
	q := s.question
	switch {
	case event.Key == "esc" && q.Kind == protocol.Approval && q.reply != nil:
		q.reply = nil
	case event.Key == "esc":
		s.stop()
	case time.Now().Before(q.open):
		s.goOnTyping(event)
	case q.reply != nil:
		s.replyKey(event)
	case event.Key == console.Typed:
		s.choiceKey(event)
	}
	return true
}

func (s *session) goOnTyping(event console.Event) {
	if s.question.open = time.Now().Add(typingPause); event.Key != "enter" {
		s.composer.edit(event)
	}
}

func (s *session) replyKey(event console.Event) {
	q := s.question
	if event.Key != "enter" || strings.HasSuffix(q.reply.Before(), `\`) {
		typeInto(q.reply, event)
	} else if text := strings.TrimSpace(q.reply.Text()); q.Kind == protocol.Approval {
		s.answer(protocol.Answer{Reason: text})
	} else if text != "" {
		s.answer(protocol.Answer{Approved: true, Text: text})
	}
}

func (s *session) choiceKey(event console.Event) {
	q, key := s.question, strings.ToLower(event.Text)
	switch {
	case key == "y":
		s.answer(protocol.Answer{Approved: true})
		return
	case key == "n":
		s.answer(protocol.Answer{})
		return
	case key == "t" && q.Kind == protocol.Approval:
		q.reply = &console.Editor{}
		return
	}
	for _, yes := range words.Yeses(q.Question) {
		if key == string(yes.Scope[:1]) && time.Since(q.asked) >= readingTime {
			s.answer(protocol.Answer{Approved: true, Scope: yes.Scope})
			return
		}
	}
	s.goOnTyping(event) // it is the start of a message, whose next letter could be a y
}

func (s *session) answer(answer protocol.Answer) {
	answer.QuestionID = s.question.ID
	if err := s.engine.Answer(s.chat.ID, answer); errors.Is(err, engine.ErrNotWaiting) || !s.report(err) {
		s.question, s.view.pending = nil, nil
		s.view.setState(protocol.Running)
	}
}

func (s *session) questionFrame(width, height int) console.Frame {
	q := s.question
	switch {
	case time.Now().Before(q.open):
		return s.composer.view(width, height-1).Under(styled.Yellow.Line("A question is waiting until you pause."))
	case q.Kind == protocol.Clarify:
		return q.reply.View(console.Marker, "Your answer · Esc stops the task", width, height)
	case q.reply != nil:
		return q.reply.View(console.Marker, "Why not, or what to do instead · Esc goes back", width, height)
	}
	heading, choices := "Allow it?", append(words.Yeses(q.Question), words.Yes{Key: "n", Label: "no"}, words.Yes{Key: "t", Label: "no, and tell it why"})
	if q.Kind == protocol.ToolLimit {
		heading, choices = "Go on?", []words.Yes{{Key: "y", Label: "yes"}, {Key: "n", Label: "no, let it sum up"}}
	}
	lines := []styled.Line{styled.Bold.Line(heading).Add(styled.Faint, " Press a key · Esc stops the task")}
	for _, choice := range choices {
		for _, row := range styled.Plain.Line(choice.Label).Bullet((styled.Bold | styled.Cyan).Line("  "+choice.Key+"  "), width) {
			lines = append(lines, row.Break(width)...)
		}
	}
	return console.Frame{Lines: lines}
}
