package mcp

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"osagent/backend/internal/config"
)

const (
	// startLimit leaves time for npx or uvx to download a server.
	startLimit = 3 * time.Minute
	// unusedLimit is how long a server stays that was started only to list its tools.
	unusedLimit = 2 * time.Minute
)

var errStopped = errors.New("it was stopped")

// server is one way of launching one name. Other settings make another server.
type server struct {
	pool   *Pool
	name   string
	launch config.MCPLaunch
	record recordFile
	log    *logFile
	ctx    context.Context
	retire context.CancelFunc

	mutex sync.Mutex
	// latest is the last start, however it went.
	latest  *start
	signing *signIn
}

// start is one life of a server.
type start struct {
	began time.Time
	stop  context.CancelCauseFunc
	// Once ready is closed, there is either a link or an error. Once over is, nothing of it is left.
	ready, over chan struct{}
	link        *link
	err         error
	called      atomic.Bool
}

func newServer(p *Pool, settings config.MCPServer, key string) *server {
	files := filesOf(p.options.Dir, settings.Name)
	s := &server{pool: p, name: settings.Name, launch: settings.MCPLaunch, record: recordFile{files + ".json", key}, log: &logFile{path: files + ".log"}}
	s.ctx, s.retire = context.WithCancel(p.ctx)
	return s
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// begin returns the start that is under way or running, or else a new one.
func (s *server) begin() *start {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	previous := s.latest
	if previous != nil && (!closed(previous.ready) || previous.err == nil && previous.link.ctx.Err() == nil) {
		return previous
	}
	ctx, stop := context.WithCancelCause(s.ctx)
	next := &start{began: time.Now(), stop: stop, ready: make(chan struct{}), over: make(chan struct{})}
	s.latest = next
	if !s.pool.spawn(func() {
		if previous != nil {
			<-previous.over // it may hold a port or a lock
		}
		s.live(ctx, next)
	}) {
		next.err = errStopped
		close(next.ready)
		close(next.over)
	}
	return next
}

func (s *server) current() *start {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.latest
}

func (st *start) wait(ctx context.Context) error {
	select {
	case <-st.ready:
		return st.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// halt ends the latest start, and waits until it has gone.
func (s *server) halt() {
	if st := s.current(); st != nil {
		st.stop(errStopped)
		<-st.over
	}
}

// live connects, keeps the list of tools current until the connection ends, and records why it did.
func (s *server) live(ctx context.Context, st *start) {
	defer s.pool.options.Changed()
	defer close(st.over)
	defer st.stop(errStopped)
	s.log.note("Starting")
	s.pool.options.Changed()
	slow := time.AfterFunc(startLimit, func() { st.stop(errors.New("it did not answer within 3 minutes of its start")) })
	st.link, st.err = s.connect(ctx)
	slow.Stop()
	if st.err != nil {
		st.err = s.fail(st.err)
		close(st.ready)
		return
	}
	defer s.record.markRunning()()
	close(st.ready)
	s.pool.options.Changed()
	unused := time.NewTimer(unusedLimit)
	defer unused.Stop()
	for {
		select {
		case <-st.link.toolsChanged:
			if err := s.relist(st.link); err != nil && st.link.ctx.Err() == nil {
				s.log.note("Its tools have changed, but could not be listed: " + err.Error())
			}
			s.pool.options.Changed()
		case <-unused.C:
			if !st.called.Load() {
				st.stop(errStopped)
			}
		case <-st.link.ctx.Done():
			_ = s.fail(st.link.close(nil))
			return
		}
	}
}

// fail records an error, unless it is our own stop, and returns it without any secret.
func (s *server) fail(err error) error {
	if errors.Is(err, errStopped) || errors.Is(err, context.Canceled) {
		s.log.note("Stopped")
		return errStopped
	}
	locked, isLocked := errors.AsType[*lockedError](err)
	if err = errors.New(s.log.redact(err.Error())); isLocked {
		err = locked
	}
	s.log.note("Failed: " + err.Error())
	s.record.change(func(r *record) { r.Problem, r.Locked = err.Error(), locked })
	return err
}
