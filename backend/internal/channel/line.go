package channel

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/protocol"
)

const (
	// These are in seconds. A connection that has lasted steady is forgiven its earlier failures.
	longestBackOff = 60
	steady         = 60
	// keysKept is longer than any service repeats a message.
	keysKept = 7 * 24 * time.Hour
)

// bell wakes one goroutine, however often it is rung meanwhile.
type bell chan struct{}

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// line is one channel at work. It listens into the inbox; its desk turns the inbox into runs, and
// their logs into the outbox; its sender empties that. None of the three waits for another.
type line struct {
	*Runner
	id       string
	revision int
	service  bot.Service
	bot      bot.Bot

	toDesk, toSender bell
	stop             context.CancelFunc
	closed           chan struct{}
}

func openLine(ctx context.Context, r *Runner, row channelRow) *line {
	l := &line{Runner: r, id: row.ID, revision: row.Revision, toDesk: make(bell, 1), toSender: make(bell, 1), closed: make(chan struct{})}
	ctx, l.stop = context.WithCancel(ctx)
	go func() {
		defer close(l.closed)
		l.show(protocol.ChannelConnecting, "")
		if err := l.work(ctx, row); ctx.Err() == nil {
			l.show(protocol.ChannelFailed, err.Error())
			l.Report(fmt.Errorf("the channel %s has stopped: %w", row.Settings.Name, err))
		}
	}()
	return l
}

func (l *line) close() {
	l.stop()
	<-l.closed
	l.show(protocol.ChannelOff, "")
}

// work returns the failure that only the user can mend.
func (l *line) work(ctx context.Context, row channelRow) error {
	token, err := l.Secrets.Get(ctx, secretName(l.id))
	if err != nil {
		return errors.New("its token could not be read; unlock the keyring and resume the channel, or enter the token again")
	} else if token == "" {
		return errors.New("it has no token; enter it again")
	}
	if l.service, l.bot, err = row.open(token); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return l.listen(ctx) })
	group.Go(func() error { return l.keepDesk(ctx) })
	group.Go(func() error { return l.keepSending(ctx) })
	return group.Wait()
}

func (l *line) show(state protocol.ChannelState, problem string) {
	saved := l.DB.Exec("UPDATE channels SET state = ?, problem = ? WHERE id = ? AND (state, problem) != (?, ?)", state, problem, l.id, state, problem)
	if saved.RowsAffected > 0 { // after a failure, the next state is shown
		l.Changed()
	}
}

// backOff doubles from a second with each failure in a row, and is never less than the service has asked for.
func backOff(failures int, err error) time.Duration {
	wait := second * time.Duration(min(1<<min(failures, 10), longestBackOff))
	return max(wait+rand.N(wait/4), bot.FaultOf(err).RetryAfter)
}

func (l *line) listen(ctx context.Context) error {
	for failures := 0; ; failures++ {
		ear := &listener{line: l}
		err := l.bot.Listen(ctx, ear)
		if ctx.Err() != nil || bot.FaultOf(err).Fatal {
			return err
		}
		if !ear.since.IsZero() && time.Since(ear.since) > steady*second {
			failures = 0
		}
		l.show(protocol.ChannelRetrying, err.Error())
		if err := bot.Pause(ctx, backOff(failures, err)); err != nil {
			return err
		}
	}
}

// listener hears one connection.
type listener struct {
	*line
	since time.Time
}

// Connected implements bot.Listener.
func (l *listener) Connected() {
	if l.since.IsZero() {
		l.since = time.Now()
		l.show(protocol.ChannelConnected, "")
	}
}

// Latest implements bot.Listener.
func (l *listener) Latest() (map[string]string, error) {
	accounts, err := accountsOf(l.DB, l.id)
	latest := map[string]string{}
	for _, account := range accounts {
		latest[account.Room] = account.LastMessage
	}
	return latest, err
}

// Receive implements bot.Listener. A stranger gets no answer, and leaves no trace but a wrong guess.
func (l *listener) Receive(got bot.Update) error {
	if got.Key == "" || got.UserID == "" || got.Room == "" {
		return nil
	}
	changed := false
	err := l.DB.Transaction(func(tx *gorm.DB) (err error) {
		var account accountRow
		var repeats int64
		err = tx.Where("channel_id = ? AND user_id = ?", l.id, got.UserID).Find(&account).Error
		if err == nil {
			err = tx.Model(&inboxRow{}).Where("account_id = ? AND key = ?", account.ID, got.Key).Count(&repeats).Error
		}
		if err != nil || repeats > 0 || account.ID != 0 && account.Room != got.Room {
			return err
		}
		if changed, err = tryCode(tx, l.service, l.id, account, got); changed || err != nil || account.ID == 0 {
			return err
		}
		return keep(tx, account, got)
	})
	if changed {
		l.Changed()
	}
	l.toDesk.ring()
	return err
}

func keep(tx *gorm.DB, account accountRow, got bot.Update) error {
	if account.Blocked = false; got.Pressed == "" {
		account.LastMessage = got.Key
	}
	now := time.Now()
	return errors.Join(
		tx.Where("account_id = ? AND stage = ? AND received_ms < ?", account.ID, done, now.Add(-keysKept).UnixMilli()).Delete(&inboxRow{}).Error,
		tx.Create(&inboxRow{AccountID: account.ID, Key: got.Key, ReceivedMs: now.UnixMilli(), Body: got, Shown: account.Shown, Stage: fresh}).Error,
		tx.Model(&account).Select("blocked", "last_message").Updates(account).Error,
	)
}
