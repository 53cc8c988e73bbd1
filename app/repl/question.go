package repl

import (
	"errors"
	"strings"
	"time"

	"osagent/app/console"
	"osagent/app/repl/slash"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// A key that was meant for a message must never approve anything. So an answer's key counts only
// if no other follows it soon, and for longer if it would allow more than this one call.
// Nor may a key that was pressed twice answer the next question, unread.
const (
	briefHold   = 400 * time.Millisecond
	lastingHold = time.Second
	readingTime = 600 * time.Millisecond
)

const answerKeys = "ocaynt"

// question is the one that the chat waits on.
type question struct {
	protocol.Question
	// open is when it starts to take keys.
	open time.Time
	// typing means that the keys go to the message, until the user turns to the question.
	typing bool
	held   *heldKey
	// reply is set while an answer is given in words.
	reply *console.Editor
}

// heldKey is an answer that may yet turn out to be a word's first letter.
type heldKey struct {
	console.Event
	until time.Time
	act   func()
}

// timer fires when the question next changes by itself.
func (q *question) timer() <-chan time.Time {
	switch {
	case q != nil && q.held != nil:
		return time.After(time.Until(q.held.until))
	case q != nil && time.Now().Before(q.open):
		return time.After(time.Until(q.open))
	}
	return nil
}

func (q *question) release() {
	if held := q.held; held != nil {
		q.held = nil
		held.act()
	}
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
	s.question = &question{Question: *pending, typing: s.composer.editor.Text() != ""}
	if pending.Kind == protocol.Clarify {
		s.question.reply = &console.Editor{}
	} else {
		s.question.open = s.answered.Add(readingTime)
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
	case q.held != nil && event.Key == "enter":
		q.release()
	case q.held != nil:
		held := q.held.Event
		if q.held = nil; event.Key == console.Typed && event != held {
			q.typing = true
			s.composer.edit(held)
			s.composer.edit(event)
		} else {
			q.open = time.Now().Add(readingTime)
		}
	case q.typing:
		return s.typingKey(event)
	case event.Key == "esc" && q.Kind == protocol.Approval && q.reply != nil:
		q.reply = nil
	case event.Key == "esc" || event.Key == "ctrl+d" && (q.reply == nil || q.reply.Text() == ""):
		return false
	case q.reply != nil:
		s.replyKey(event)
	case time.Now().Before(q.open) && strings.ContainsAny(strings.ToLower(event.Text), answerKeys):
		q.open = time.Now().Add(readingTime) // a key that is held down gets no further
	case event.Key == console.Typed:
		s.choiceKey(event)
	}
	return true
}

// typingKey lets the message be edited and a command run. Enter keeps any other message for later.
func (s *session) typingKey(event console.Event) bool {
	typed := s.composer.editor.Text()
	_, isCommand := slash.Find(strings.TrimSpace(typed))
	switch {
	case typed == "":
		s.question.typing = false
		return s.answerKey(event)
	case event.Key != "enter" || isCommand || len(s.composer.menu.options) > 0 || strings.HasSuffix(s.composer.editor.Before(), `\`):
		return false
	}
	s.question.typing = false
	return true
}

func (s *session) replyKey(event console.Event) {
	q := s.question
	if event.Key != "enter" || strings.HasSuffix(q.reply.Before(), `\`) {
		typeInto(q.reply, event)
		return
	}
	text := strings.TrimSpace(q.reply.Text())
	switch _, isCommand := slash.Find(text); {
	case isCommand && text[0] == '/':
		q.reply.Set("")
		s.Report(s.submit(text, text))
	case q.Kind == protocol.Approval:
		s.answer(protocol.Answer{Reason: text})
	case text != "":
		s.answer(protocol.Answer{Approved: true, Text: text})
	}
}

func (s *session) choiceKey(event console.Event) {
	q, key := s.question, strings.ToLower(event.Text)
	hold := func(wait time.Duration, answer protocol.Answer) {
		q.held = &heldKey{event, time.Now().Add(wait), func() { s.answer(answer) }}
	}
	for _, yes := range words.Yeses(q.Question) {
		if key == string(yes.Scope[:1]) || key == yes.Key {
			wait := lastingHold
			if yes.Scope == protocol.Once {
				wait = briefHold
			}
			hold(wait, protocol.Answer{Approved: true, Scope: yes.Scope})
			return
		}
	}
	switch {
	case key == "y" || key == "n":
		hold(briefHold, protocol.Answer{Approved: key == "y"})
	case key == "t" && q.Kind == protocol.Approval:
		q.held = &heldKey{event, time.Now().Add(briefHold), func() { q.reply = &console.Editor{} }}
	default:
		q.typing = true
		s.composer.edit(event)
	}
}

func (s *session) answer(answer protocol.Answer) {
	answer.QuestionID = s.question.ID
	if err := s.engine.Answer(s.chat.ID, answer); errors.Is(err, engine.ErrNotWaiting) || !s.Report(err) {
		s.question, s.view.pending, s.answered = nil, nil, time.Now()
		s.view.setState(protocol.Running)
	}
}

func (s *session) questionFrame(width, height int) console.Frame {
	q := s.question
	switch {
	case q.typing && s.composer.editor.Text() != "":
		return s.composer.view(width, height-1).Under(styled.Yellow.Line("A question is waiting. Enter turns to it, and keeps this message."))
	case q.Kind == protocol.Clarify:
		return q.reply.View(console.Marker, "Your answer · Esc stops the task", width, height)
	case q.reply != nil:
		return q.reply.View(console.Marker, "Why not, or what to do instead · Esc goes back", width, height)
	}
	heading, choices := "Allow it?", append(words.Yeses(q.Question), words.Yes{Key: "n", Label: "no"}, words.Yes{Key: "t", Label: "no, and tell it why"})
	if q.Kind == protocol.Limit {
		heading, choices = "Go on?", []words.Yes{{Key: "y", Label: "yes"}, {Key: "n", Label: "no, wrap up"}}
	}
	hint, keyStyle := " Press a key · Esc stops the task", styled.Bold|styled.Cyan
	if q.held != nil {
		hint = " " + q.held.Text + " · Esc takes that back"
	} else if time.Now().Before(q.open) {
		hint, keyStyle = "", styled.Faint
	}
	lines := []styled.Line{styled.Bold.Line(heading).Add(styled.Faint, hint)}
	for _, choice := range choices {
		for _, row := range styled.Plain.Line(choice.Label).Bullet(keyStyle.Line("  "+choice.Key+"  "), width) {
			lines = append(lines, row.Break(width)...)
		}
	}
	return console.Frame{Lines: lines}
}
