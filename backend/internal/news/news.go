// Package news tells watchers of the whole service what is worth fetching again, whichever
// process or editor changed it. Nothing polls, and nothing runs while nobody watches.
package news

import (
	"slices"
	"sync"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// maxBacklog is how many changes wait for a reader before they are folded into their topics.
const maxBacklog = 1000

// Hub is one process's news. It is safe for concurrent use.
type Hub struct {
	dir    datadir.Dir
	origin string

	// joining orders the listener's starts and stops. It is taken before mutex.
	joining  sync.Mutex
	listener *listener
	closed   bool

	mutex   sync.Mutex
	readers []*reader
}

type reader struct {
	backlog    []protocol.Change
	wake, done chan struct{}
}

// New returns a hub that hears the processes of every other origin. It starts nothing.
func New(dir datadir.Dir, origin string) *Hub { return &Hub{dir: dir, origin: origin} }

// Publish tells this process's readers of a change, and other processes' of its topic. It never waits for them.
func (h *Hub) Publish(change protocol.Change) {
	h.deliver(change)
	Ring(h.dir, h.origin, change.Topic)
}

// Changed is Publish for a topic alone.
func (h *Hub) Changed(topic protocol.Topic) { h.Publish(protocol.Change{Topic: topic}) }

func (h *Hub) deliver(change protocol.Change) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, r := range h.readers {
		r.push(change)
	}
}

func (r *reader) push(change protocol.Change) {
	if change.Chat == nil && slices.Contains(r.backlog, change) {
		return
	}
	if r.backlog = append(r.backlog, change); len(r.backlog) > maxBacklog {
		all := r.backlog
		r.backlog = nil
		for _, change := range all {
			r.push(protocol.Change{Topic: change.Topic})
		}
	}
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Watch returns the changes from now on. The channel closes after stop or Close.
func (h *Hub) Watch() (changes <-chan protocol.Change, stop func()) {
	out := make(chan protocol.Change)
	h.joining.Lock()
	defer h.joining.Unlock()
	if h.closed {
		close(out)
		return out, func() {}
	}
	if h.listener == nil { // if the system has no watch to spare, this process's own news still arrives
		h.listener, _ = listen(h.dir, h.origin, watchesFolders, func(topic protocol.Topic) { h.deliver(protocol.Change{Topic: topic}) })
	}
	r := &reader{wake: make(chan struct{}, 1), done: make(chan struct{})}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.readers = append(h.readers, r)
	go h.pump(r, out)
	return out, func() { h.remove(func(other *reader) bool { return other == r }) }
}

func (h *Hub) pump(r *reader, out chan<- protocol.Change) {
	defer close(out)
	for {
		var next protocol.Change
		var send chan<- protocol.Change
		wake := r.wake
		h.mutex.Lock()
		if len(r.backlog) > 0 {
			next, r.backlog, send, wake = r.backlog[0], r.backlog[1:], out, nil
		}
		h.mutex.Unlock()
		select {
		case send <- next:
		case <-wake:
		case <-r.done:
			return
		}
	}
}

func (h *Hub) remove(leaves func(*reader) bool) {
	h.joining.Lock()
	defer h.joining.Unlock()
	h.mutex.Lock()
	h.readers = slices.DeleteFunc(h.readers, func(r *reader) bool {
		if leaves(r) {
			close(r.done)
		}
		return leaves(r)
	})
	unwatched := len(h.readers) == 0
	h.mutex.Unlock()
	if unwatched && h.listener != nil {
		h.listener.close()
		h.listener = nil
	}
}

// Close ends every watch.
func (h *Hub) Close() {
	h.joining.Lock()
	h.closed = true
	h.joining.Unlock()
	h.remove(func(*reader) bool { return true })
}
