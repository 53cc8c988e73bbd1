package learn

import (
	"context"
	"errors"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func TestAChangeDuringAFailedPassStillBringsTheNext(t *testing.T) {
	changes, passes := make(chan protocol.Change), make(chan struct{}, 2)
	go schedule{
		Changes: changes, LastActive: func() time.Time { return time.Time{} }, Idle: func() time.Duration { return time.Millisecond },
		Pass: func(ctx context.Context) error {
			passes <- struct{}{}
			<-ctx.Done()
			return errors.New("a long step is under way")
		},
	}.Run(t.Context())
	<-passes
	changes <- protocol.Change{Topic: protocol.ChatsChanged}
	testenv.Eventually(t, "the next pass has begun", func() bool { return len(passes) == 1 })
}
