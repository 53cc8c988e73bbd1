package hooks

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"osagent/backend/internal/program"
	"osagent/internal/datadir"
)

const (
	mostObservers = 64
	// patience is how long an observer waits for the one before it. Quick ones so run in order, and a slow one delays none for long.
	patience = time.Second
)

// lastChance is how long the observers may go on once the program wants to end.
var lastChance = 5 * time.Second

var errQuit = errors.New("it was still running when OSagent quit")

// Observers runs hooks in the background. The zero value is ready.
type Observers struct {
	mutex sync.Mutex
	// running has a way to kill each, under the channel that is closed when it ends.
	running map[chan struct{}]context.CancelCauseFunc
	latest  chan struct{}
}

func (o *Observers) start(dir datadir.Dir, h Hook, in input) {
	if h.Problem != "" {
		return
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.running) >= mostObservers {
		h.record(dir, fmt.Errorf("it was skipped, as %d hooks were still running", mostObservers))
		return
	}
	if o.running == nil {
		o.running = map[chan struct{}]context.CancelCauseFunc{}
	}
	ctx, kill := context.WithCancelCause(context.Background())
	previous, done := o.latest, make(chan struct{})
	o.latest, o.running[done] = done, kill
	go func() {
		if previous != nil {
			select {
			case <-previous:
			case <-time.After(patience):
			}
		}
		ended, err := h.run(ctx, dir, in)
		if err == nil && ended.Code != 0 {
			err = errors.New(program.Ended{Code: ended.Code, Errors: ended.Errors}.Complaint())
		}
		h.record(dir, err)
		o.mutex.Lock()
		defer o.mutex.Unlock()
		kill(nil)
		delete(o.running, done)
		close(done)
	}()
}

// Close waits a little for those that are running, and kills the rest.
func (o *Observers) Close() {
	o.mutex.Lock()
	var ends []chan struct{}
	for done, kill := range o.running {
		defer time.AfterFunc(lastChance, func() { kill(errQuit) }).Stop()
		ends = append(ends, done)
	}
	o.mutex.Unlock()
	for _, done := range ends {
		<-done
	}
}
