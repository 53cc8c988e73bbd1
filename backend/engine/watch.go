package engine

import (
	"context"
	"slices"
	"time"

	"osagent/backend/internal/bell"
	"osagent/backend/internal/feed"
	"osagent/backend/protocol"
)

// followInterval is how often the log is read while another process writes it.
const followInterval = 250 * time.Millisecond

// Watcher follows one chat: a Snapshot, and then every change in order.
type Watcher struct {
	engine *Engine
	chat   *chat
	events *feed.Watcher
	// stopListening is set once the watcher has had to wait on an idle chat.
	stopListening func()
}

// Watch starts following a chat. Close the Watcher when done.
func (e *Engine) Watch(chatID string) (*Watcher, error) {
	c, err := e.load(chatID)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var stored protocol.Chat
	if err = c.catchUp(); err == nil {
		stored, err = e.store.Chat(chatID)
	}
	if err != nil {
		e.release(c)
		return nil, err
	}
	stored.State = c.log.State()
	return &Watcher{engine: e, chat: c, events: c.feed.Watch(protocol.Snapshot{Chat: stored, Entries: slices.Clip(c.log)})}, nil
}

// Snapshot returns a chat as it stands.
func (e *Engine) Snapshot(ctx context.Context, chatID string) (protocol.Snapshot, error) {
	watcher, err := e.Watch(chatID)
	if err != nil {
		return protocol.Snapshot{}, err
	}
	defer watcher.Close()
	events, err := watcher.Next(ctx)
	if err != nil {
		return protocol.Snapshot{}, err
	}
	return events[0].(protocol.Snapshot), nil
}

// Next waits for events, and returns all that have come since the last call.
func (w *Watcher) Next(ctx context.Context) ([]protocol.Event, error) {
	for {
		poll, err := w.follow()
		if err != nil {
			return nil, err
		}
		if !poll {
			return w.events.Next(ctx)
		}
		briefly, cancel := context.WithTimeout(ctx, followInterval)
		events, err := w.events.Next(briefly)
		timedOut := briefly.Err() != nil && ctx.Err() == nil
		if cancel(); err == nil || !timedOut {
			return events, err
		}
	}
}

// follow catches up with other processes, and reports whether that takes polling:
// while one of them runs the chat, or if its bell cannot be heard.
func (w *Watcher) follow() (poll bool, err error) {
	c := w.chat
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.active != nil || w.events.Ready() {
		return false, nil
	}
	if w.stopListening == nil {
		w.stopListening, _ = bell.Listen(c.bellPath(), func() {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			_ = c.refresh() // the next call to follow reports a lasting failure
		})
	}
	err = c.catchUp()
	return c.runsElsewhere() || w.stopListening == nil, err
}

// Close stops watching.
func (w *Watcher) Close() {
	if w.stopListening != nil {
		w.stopListening()
	}
	w.events.Close()
	w.engine.release(w.chat)
}

// WatchAll follows the whole service, and what other processes do to its data. A slow reader
// holds nothing up. The channel closes after stop, or when the engine does.
func (e *Engine) WatchAll() (changes <-chan protocol.Change, stop func()) { return e.news.Watch() }

// teller returns what a feature calls to tell of a change.
func (e *Engine) teller(topic protocol.Topic) func() { return func() { e.news.Changed(topic) } }
