package learn

import (
	"context"
	"errors"
	"time"

	"osagent/backend/protocol"
)

// retryAfter is the wait after a pass that failed, as on battery or with the server down.
const retryAfter = 30 * time.Minute

// schedule says when a pass is due.
type schedule struct {
	// Changes wakes it. LastActive is when any chat last had anything added.
	Changes    <-chan protocol.Change
	LastActive func() time.Time
	// Idle is how long all chats must have been quiet.
	Idle func() time.Duration
	Pass func(context.Context) error
}

// Run makes a pass whenever the chats have gone quiet, until Changes closes or ctx ends. It has no timer while there is nothing to do.
func (s schedule) Run(ctx context.Context) {
	quiet := time.NewTimer(s.Idle())
	defer quiet.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case change, open := <-s.Changes:
			if !open {
				return
			} else if change.Topic == protocol.ChatsChanged || change.Topic == protocol.SettingsChanged {
				quiet.Reset(s.Idle())
			}
		case <-quiet.C:
			if left := s.Idle() - time.Since(s.LastActive()); left > 0 {
				quiet.Reset(min(left, s.Idle()))
			} else if err := s.pass(ctx); errors.Is(err, errGaveWay) {
				quiet.Reset(s.Idle())
			} else if err != nil {
				quiet.Reset(retryAfter)
			}
		}
	}
}

// pass also gives way to a chat that is not saved, which shows only in the news.
func (s schedule) pass(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	ended := make(chan error, 1)
	go func() { ended <- s.Pass(ctx) }()
	for changes := s.Changes; ; {
		select {
		case err := <-ended:
			return errors.Join(err, context.Cause(ctx)) // news that was taken here must still bring the next pass
		case change, open := <-changes:
			if !open || change.Topic == protocol.ChatsChanged || change.Topic == protocol.SettingsChanged {
				cancel(errGaveWay)
				changes = nil
			}
		}
	}
}
