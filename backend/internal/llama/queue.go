package llama

import (
	"context"
	"slices"
	"sync"
)

// queue lets one request at a time use the server: the user's in order of
// arrival, then background ones. So the server is always drained between holders.
type queue struct {
	mutex   sync.Mutex
	busy    bool
	waiting []*waiter
}

type waiter struct {
	background bool
	turn       chan struct{}
}

// enter waits for the caller's turn. Unless it fails, the caller must leave.
func (q *queue) enter(ctx context.Context, background bool) error {
	q.mutex.Lock()
	if !q.busy {
		q.busy = true
		q.mutex.Unlock()
		return nil
	}
	self := &waiter{background: background, turn: make(chan struct{})}
	q.waiting = append(q.waiting, self)
	q.mutex.Unlock()
	select {
	case <-self.turn:
		return nil
	case <-ctx.Done():
	}
	q.mutex.Lock()
	at := slices.Index(q.waiting, self)
	if at >= 0 {
		q.waiting = slices.Delete(q.waiting, at, at+1)
	}
	q.mutex.Unlock()
	if at < 0 { // its turn came at the same moment
		q.leave()
	}
	return ctx.Err()
}

func (q *queue) leave() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.busy = len(q.waiting) > 0; q.busy {
		next := max(slices.IndexFunc(q.waiting, func(w *waiter) bool { return !w.background }), 0)
		close(q.waiting[next].turn)
		q.waiting = slices.Delete(q.waiting, next, next+1)
	}
}
