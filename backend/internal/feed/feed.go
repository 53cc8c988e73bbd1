// Package feed carries a chat's events to its watchers, in order and without gaps.
package feed

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"osagent/backend/protocol"
)

// errLagging ends a watcher that fell too far behind. It can watch again.
var errLagging = errors.New("this watcher fell too far behind")

// maxBacklog counts events after neighbouring deltas have been joined.
const maxBacklog = 10_000

// Feed tracks what is live in one chat and tells its watchers. Publishing never
// waits for them. The zero value is ready to use.
type Feed struct {
	mutex           sync.Mutex
	text, reasoning strings.Builder
	output          map[string]string
	activity        string
	jobs            []protocol.Job
	queued          []protocol.Message
	watchers        []*Watcher
}

// Watcher is one reader of a Feed.
type Watcher struct {
	feed    *Feed
	backlog []protocol.Event
	err     error
	wake    chan struct{}
}

// Watch adds a watcher, whose first event is this snapshot with the live state
// filled in. The caller must keep entries from being published meanwhile.
func (f *Feed) Watch(snapshot protocol.Snapshot) *Watcher {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	snapshot.Live = protocol.Live{Text: f.text.String(), Reasoning: f.reasoning.String(), Output: maps.Clone(f.output), Activity: f.activity, Jobs: f.jobs, Queued: f.queued}
	watcher := &Watcher{feed: f, wake: make(chan struct{}, 1)}
	watcher.push(snapshot)
	f.watchers = append(f.watchers, watcher)
	return watcher
}

// Publish sends an event to every watcher.
func (f *Feed) Publish(event protocol.Event) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.apply(event)
	for _, watcher := range f.watchers {
		watcher.push(event)
	}
}

// Fail ends every watcher with err, after the events it already has.
func (f *Feed) Fail(err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, watcher := range f.watchers {
		watcher.err = err
		watcher.signal()
	}
}

// apply is mirrored by the front end's reducer.
func (f *Feed) apply(event protocol.Event) {
	clearReply := func() {
		f.text.Reset()
		f.reasoning.Reset()
	}
	activity := f.activity
	f.activity = ""
	switch event := event.(type) {
	case protocol.ContextUse:
		f.activity = activity
	case protocol.Jobs:
		f.activity, f.jobs = activity, event.Running
	case protocol.Queue:
		f.activity, f.queued = activity, event.Messages
	case protocol.TextDelta:
		f.text.WriteString(event.Delta)
	case protocol.ReasoningDelta:
		f.reasoning.WriteString(event.Delta)
	case protocol.OutputDelta:
		if f.output == nil {
			f.output = map[string]string{}
		}
		f.output[event.CallID] = latest(f.output[event.CallID] + event.Delta)
	case protocol.Activity:
		f.activity = event.Text
	case protocol.Retry:
		f.activity = event.Text
		clearReply()
	case protocol.Entry:
		switch record := event.Body.Value.(type) {
		case protocol.Reply:
			clearReply()
		case protocol.ToolResult:
			delete(f.output, record.CallID)
		case protocol.RunEnded:
			clearReply()
			clear(f.output)
		}
	}
}

func latest(output string) string {
	start := max(len(output)-protocol.MaxLiveOutput, 0)
	for start > 0 && start < len(output) && !utf8.RuneStart(output[start]) {
		start++
	}
	return output[start:]
}

func (w *Watcher) push(event protocol.Event) {
	if w.err != nil {
		return
	}
	if last := len(w.backlog) - 1; last >= 0 {
		if joined := join(w.backlog[last], event); joined != nil {
			w.backlog[last] = joined
			return
		}
	}
	if w.backlog = append(w.backlog, event); len(w.backlog) > maxBacklog {
		w.backlog, w.err = nil, errLagging
	}
	w.signal()
}

// join returns two neighbouring deltas as one, or nil.
func join(first, second protocol.Event) protocol.Event {
	switch first := first.(type) {
	case protocol.TextDelta:
		if second, same := second.(protocol.TextDelta); same {
			return protocol.TextDelta{Delta: first.Delta + second.Delta}
		}
	case protocol.ReasoningDelta:
		if second, same := second.(protocol.ReasoningDelta); same {
			return protocol.ReasoningDelta{Delta: first.Delta + second.Delta}
		}
	case protocol.OutputDelta:
		if second, same := second.(protocol.OutputDelta); same && second.CallID == first.CallID {
			return protocol.OutputDelta{CallID: first.CallID, Delta: latest(first.Delta + second.Delta)}
		}
	}
	return nil
}

func (w *Watcher) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Ready reports whether Next would return at once.
func (w *Watcher) Ready() bool {
	w.feed.mutex.Lock()
	defer w.feed.mutex.Unlock()
	return len(w.backlog) > 0 || w.err != nil
}

// Next waits for events, and returns all that have come since the last call.
func (w *Watcher) Next(ctx context.Context) ([]protocol.Event, error) {
	for {
		w.feed.mutex.Lock()
		events, err := w.backlog, w.err
		w.backlog = nil
		w.feed.mutex.Unlock()
		if len(events) > 0 {
			return events, nil
		} else if err != nil {
			return nil, err
		}
		select {
		case <-w.wake:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Close removes the watcher from its feed.
func (w *Watcher) Close() {
	w.feed.mutex.Lock()
	defer w.feed.mutex.Unlock()
	w.feed.watchers = slices.DeleteFunc(w.feed.watchers, func(other *Watcher) bool { return other == w })
}
