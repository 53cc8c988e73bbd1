// Package repl is the chat in a terminal. Its commands are in package slash.
package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"osagent/app/console"
	"osagent/app/plain"
	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// Options says where a session starts.
type Options struct {
	// Chat has no ID if it is a new one, which is made with its first message.
	Chat   protocol.Chat
	Detail plain.Detail
}

// session is the chat on show, and what is being typed into it.
type session struct {
	ctx     context.Context
	console *console.Console
	engine  *engine.Engine
	detail  plain.Detail
	chat    protocol.Chat
	// setup is read anew whenever it may have changed.
	setup    protocol.Setup
	view     *transcript
	composer *composer
	// watch is nil without a chat, and on a console that is not live.
	watch *watch
	// question is nil unless the chat waits for an answer.
	question *question
	answered time.Time
	// refused is the last line that was taken for a mistyped command. Entered again, it is a message.
	refused string
	// interrupted is when Ctrl-C was last pressed, if no other key has been since.
	interrupted time.Time
	// exit is errExit, or another reason, once the session is to end.
	exit error
}

var errExit = errors.New("exit")

// Run chats until the user leaves. It returns plain.ErrStopped if that cut a run short.
func Run(c *console.Console, e *engine.Engine, options Options) error {
	s := &session{ctx: c.Context(), console: c, engine: e, detail: options.Detail}
	s.composer = newComposer(s)
	s.Open(options.Chat, true)
	defer s.leave()
	if !c.Live() {
		return s.readLines()
	}
	e.KeepCurrent()
	// Loading takes as long as typing. A model that is loaded may hold this very chat in its cache.
	if s.setup.Endpoint == "" && (s.chat.ID == "" || e.Status().ModelState != protocol.Loaded) {
		warming, stop := context.WithCancel(s.ctx)
		defer stop()
		go func() { _ = e.Warm(warming) }() // the first message reports whatever is wrong
	}
	for s.exit == nil {
		s.step()
	}
	if errors.Is(s.exit, errExit) {
		return nil
	}
	return s.exit
}

// step draws, and waits for one thing to happen.
func (s *session) step() {
	if len(s.console.Events()) == 0 { // keys that came together are drawn together
		s.console.Draw(s.frame())
	}
	var tick <-chan time.Time
	if s.view.state == protocol.Running || s.awaitsSecondInterrupt() {
		tick = time.After(console.SpinEvery)
	}
	select {
	case event := <-s.console.Events():
		s.press(event)
	case news := <-s.watch.channel():
		s.receive(news)
	case found := <-s.composer.found:
		s.composer.offer(found)
	case <-s.question.timer():
		s.question.release()
	case <-tick:
	}
}

// readLines is the chat without a live console: a line in, and its answer out.
func (s *session) readLines() (failure error) {
	for text := ""; s.exit == nil; {
		if stdio.CanAsk() {
			stdio.Prompt("> ")
		}
		line, err := stdio.ReadIndented(s.ctx)
		if start, goesOn := strings.CutSuffix(line, `\`); goesOn {
			text += start + "\n"
			continue
		} else if errors.Is(err, io.EOF) {
			s.exit, err = errExit, nil
		}
		if text = strings.TrimSpace(text + line); err == nil && text != "" {
			err = s.submit(text, text)
		} else if err != nil && s.ctx.Err() == nil {
			return err
		}
		if text = ""; s.ctx.Err() != nil {
			return plain.ErrStopped
		}
		if s.Report(err) && !stdio.IsTerminal(os.Stdin) {
			failure = errors.New("not every line succeeded")
		}
	}
	return failure
}

// Report shows a failure, and says whether there was one. Leaving a question is none.
func (s *session) Report(err error) bool {
	if err == nil || errors.Is(err, console.ErrBack) || errors.Is(err, console.ErrCancelled) {
		return false
	}
	s.view.space()
	s.console.Aside(s.view.marked(styled.Red, "✗ ", err.Error())...)
	return true
}

// refresh leaves a problem with the settings to be shown in the model's place.
func (s *session) refresh() {
	setup, err := s.engine.Setup()
	if err != nil {
		setup = protocol.Setup{ModelProblem: err.Error()}
	}
	s.setup = setup
}
