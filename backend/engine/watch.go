package engine

import (
	"context"
	"slices"
	"time"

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

// Next waits for events, and returns all that have come since the last call.
func (w *Watcher) Next(ctx context.Context) ([]protocol.Event, error) {
	for {
		elsewhere, err := w.follow()
		if err != nil {
			return nil, err
		}
		if !elsewhere {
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

func (w *Watcher) follow() (elsewhere bool, err error) {
	w.chat.mutex.Lock()
	defer w.chat.mutex.Unlock()
	if w.chat.runsElsewhere() {
		err = w.chat.catchUp()
	}
	return w.chat.runsElsewhere(), err
}

// Close stops watching.
func (w *Watcher) Close() {
	w.events.Close()
	w.engine.release(w.chat)
}
