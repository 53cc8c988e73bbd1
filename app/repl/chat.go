package repl

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"osagent/app/plain"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// watch carries a chat's events to the session's loop.
type watch struct {
	news chan news
	stop func()
}

type news struct {
	events []protocol.Event
	err    error
}

// frameTime is the least between two batches of events. Those that come meanwhile are joined.
const frameTime = 25 * time.Millisecond

func follow(watcher *engine.Watcher) *watch {
	ctx, cancel := context.WithCancel(context.Background())
	w, ended := &watch{news: make(chan news)}, make(chan struct{})
	w.stop = func() {
		cancel()
		<-ended
	}
	go func() {
		defer close(ended)
		defer watcher.Close()
		for {
			events, err := watcher.Next(ctx)
			select {
			case w.news <- news{events, err}:
				time.Sleep(frameTime)
			case <-ctx.Done():
				return
			}
		}
	}()
	return w
}

func (w *watch) channel() <-chan news {
	if w == nil {
		return nil
	}
	return w.news
}

// Open shows a chat, or an empty one if it has no ID.
func (s *session) Open(chat protocol.Chat, withSummary bool) {
	s.leave()
	s.chat, s.view = chat, newTranscript(s.console, s.detail)
	s.view.folder = words.Folder(s.engine.Folder(chat))
	s.Report(s.engine.Override(func(o *engine.Overrides) { o.Agent = chat.Agent }))
	if s.refresh(); withSummary {
		s.console.Aside(summary(s.engine, chat, s.setup, s.console.Width())...)
	}
	if chat.ID != "" {
		s.view.space()
		s.console.Aside(s.console.Wrapped(styled.Faint, fmt.Sprintf("Going on with “%s”, from %s.", chat.Title, words.Ago(chat.UpdatedAt)))...)
		if chat.Automation != "" {
			s.console.Aside(s.console.Wrapped(styled.Faint, "It began as a run of "+automationName(s.engine, chat)+".")...)
		}
		s.Report(s.startWatching())
	}
}

// startWatching has shown the chat as it stands by the time it returns.
func (s *session) startWatching() error {
	if s.watch != nil || !s.console.Live() {
		return nil
	}
	watcher, err := s.engine.Watch(s.chat.ID)
	if err == nil {
		s.watch = follow(watcher)
		s.receive(<-s.watch.news)
	}
	return err
}

func (s *session) leave() {
	if s.watch != nil {
		s.seeChat() // a run that ended here came to the inbox a moment later
		s.watch.stop()
		s.view.endReply()
		s.closeQuestion()
		s.watch = nil
	}
}

func (s *session) StartAfresh() {
	workspace, _ := s.engine.Workspace(s.chat.Workspace) // if that is gone, the summary says where it works now
	s.Open(protocol.Chat{Workspace: workspace, Agent: s.chat.Agent}, workspace != s.chat.Workspace)
}

func (s *session) receive(got news) {
	for _, event := range got.events {
		s.view.apply(event)
		if entry, isEntry := event.(protocol.Entry); isEntry && entry.Body.Value.Tag() == (protocol.RunEnded{}).Tag() {
			s.refresh()
		}
	}
	s.seeChat()
	if s.followQuestion(); got.err != nil { // the next message watches it again, from where this ended
		s.leave()
		s.view.state = protocol.Idle
		s.Report(got.err)
	}
}

// Start begins or joins a run. Without a live console, it also follows the run to its end.
func (s *session) Start(begin func(chatID string) (protocol.Started, error)) (err error) {
	if s.chat.ID == "" {
		created, err := s.engine.CreateChat(protocol.NewChat{Workspace: s.chat.Workspace, Agent: s.chat.Agent})
		if err != nil {
			return err
		}
		s.chat, s.view.folder = created, words.Folder(s.engine.Folder(created))
	}
	if !s.console.Live() {
		err = plain.Task{Engine: s.engine, Chat: s.chat, Folder: s.view.folder, Detail: s.detail}.Do(s.ctx, func() (string, error) {
			started, err := begin(s.chat.ID)
			return started.Run, err
		})
	} else if err = s.startWatching(); err == nil {
		if _, err = begin(s.chat.ID); err == nil {
			s.view.setState(protocol.Running)
		}
	}
	switch s.refresh(); {
	case errors.Is(err, engine.ErrNoModel):
		return fmt.Errorf("%w; /model chooses one", err)
	case errors.Is(err, engine.ErrNoChat):
		s.StartAfresh()
		return errors.New("that chat has been deleted; send this again to start a new one")
	}
	return err
}

func (s *session) busy() bool { return s.view.state != protocol.Idle }

// stop gives back the messages that were waiting for a next step.
func (s *session) stop() {
	if len(s.view.queued) > 0 {
		waiting, err := s.engine.Withdraw(s.chat.ID)
		s.Report(err)
		var texts []string
		for _, message := range waiting {
			texts = append(texts, s.composer.fold(message.Text))
		}
		s.composer.editor.Set(strings.TrimSpace(strings.Join(append(texts, s.composer.editor.Text()), "\n")))
	}
	if !s.Report(s.engine.Stop(s.chat.ID)) {
		s.view.activity = "Stopping"
	}
}

// seeChat tells the inbox that the chat is on the screen.
func (s *session) seeChat() {
	if s.view.state == protocol.Waiting || s.view.state == protocol.Idle && s.chat.Automation != "" {
		_ = s.engine.Inbox().SeeChat(s.chat.ID) // it then stays new
	}
}

// automationName words whose run began a chat.
func automationName(e *engine.Engine, chat protocol.Chat) string {
	if found, err := e.Automations().Find(chat.Automation); err == nil {
		return "the automation “" + found.Plan.Name + "” (/automations)"
	}
	return "an automation that has been removed"
}
