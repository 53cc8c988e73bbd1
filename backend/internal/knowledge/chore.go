package knowledge

import (
	"context"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// chore is background work that runs once at a time. All who ask during a round share the next.
type chore struct {
	base *Base
	work func(context.Context) error

	mutex   sync.Mutex
	running bool
	next    *round
	// failure and took are those of the last round.
	failure error
	took    time.Duration
}

type round struct {
	done chan struct{}
	err  error
}

// request returns a round that has not begun yet.
func (c *chore) request() *round {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.next == nil {
		c.next = &round{done: make(chan struct{})}
	}
	asked := c.next
	if c.running = c.running || c.base.spawn(c.run); !c.running {
		asked.err, c.next = context.Canceled, nil
		close(asked.done)
	}
	return asked
}

func (c *chore) run() {
	for {
		c.mutex.Lock()
		current := c.next
		c.next, c.running = nil, current != nil
		c.mutex.Unlock()
		if current == nil {
			return
		}
		began := time.Now()
		current.err = c.work(c.base.ctx)
		c.mutex.Lock()
		differs := (c.failure == nil) != (current.err == nil)
		c.failure, c.took = current.err, time.Since(began)
		c.mutex.Unlock()
		if close(current.done); differs && c.base.ctx.Err() == nil {
			c.base.announce()
		}
	}
}

func (c *chore) state() (running bool, took time.Duration, failure error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.running, c.took, c.failure
}

// wait leaves the round running if ctx ends first.
func (r *round) wait(ctx context.Context) error {
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// elect returns once this process alone may do a job. The system frees the lock of one that dies.
func (b *Base) elect(ctx context.Context, job string) (*flock.Flock, error) {
	lock := flock.New(b.options.Dir.Runtime("knowledge-" + job + ".lock"))
	_, err := lock.TryLockContext(ctx, 100*time.Millisecond)
	return lock, err
}
