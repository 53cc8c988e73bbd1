package channel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/store"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

const (
	// mostQueued is how many messages of an account can wait for their turn.
	mostQueued = 20
	// lookEvery is in seconds. It finds a run whose process has died, which makes no news.
	lookEvery = 5
)

// keepDesk attends to the accounts whenever something has happened. While all is idle, it does not wake.
func (l *line) keepDesk(ctx context.Context) error {
	for {
		var again <-chan time.Time
		moved, working, err := l.round(ctx)
		switch l.toSender.ring(); {
		case ctx.Err() != nil:
			return ctx.Err()
		case moved:
			continue
		case err != nil:
			l.Report(fmt.Errorf("channels: %w", err))
			again = time.After(afterError * second)
		case working:
			again = time.After(lookEvery * second)
		}
		select {
		case <-l.toDesk:
		case <-again:
		case <-ctx.Done():
		}
	}
}

// round takes one step for each account.
func (l *line) round(ctx context.Context) (moved, working bool, err error) {
	var channel channelRow
	accounts, err := accountsOf(l.DB, l.id)
	if err := errors.Join(err, l.DB.Where("id = ?", l.id).Find(&channel).Error); err != nil || channel.ID == "" {
		return false, false, err
	}
	for _, account := range accounts {
		if account.ChatID != "" {
			l.chats.Store(account.ID, account.ChatID)
		}
		d := desk{line: l, settings: channel.Settings, account: account}
		stepped, failure := d.step(ctx)
		moved, err = moved || stepped && failure == nil, errors.Join(err, failure)
		working = working || account.ChatState == protocol.Running
	}
	return moved, working, err
}

// desk is an account's conversation, as it stood when a step began.
type desk struct {
	*line
	settings protocol.ChannelSettings
	account  accountRow
	log      transcript.Log
	// open is the messages that are not done, oldest first.
	open []inboxRow
}

// step does the most urgent thing, and reports whether there was one.
func (d *desk) step(ctx context.Context) (moved bool, err error) {
	if err := d.DB.Where("account_id = ? AND stage != 'done'", d.account.ID).Order("id").Find(&d.open).Error; err != nil {
		return false, err
	}
	gone := d.account.ChatState == ""
	if len(d.open) == 0 && d.account.ChatState != protocol.Running && d.account.LastSeq <= d.account.Told && (!gone || d.account.Question == 0) {
		return false, nil
	}
	if !gone {
		if d.log, err = d.Log(d.account.ChatID); err != nil && !errors.Is(err, store.ErrNoChat) {
			return false, err
		}
	}
	if moved, err := d.follow(); moved || err != nil {
		return moved, err
	}
	// A message that has begun comes first, since only the chat's present log can tell whether it ran.
	if len(d.open) > 0 && d.open[0].Stage == begun && len(runOf(d.log, d.open[0].RunID)) > 0 {
		return true, d.conclude(d.open[0])
	}
	if at := slices.IndexFunc(d.open, func(row inboxRow) bool { return row.Stage == fresh || row.Stage == answering }); at >= 0 {
		return true, d.sort(d.open[at], at)
	}
	if len(d.open) == 0 || d.busy() {
		return false, nil
	}
	return d.takeTurn(ctx, d.open[0])
}

// pending returns the question that a run of the channel's waits on, and its entry's number, which is 0 if there is none.
func (d *desk) pending() (protocol.Question, int) {
	if question, waiting := d.log.Pending(); waiting && fromChannel(d.log.LastRun()) {
		return question, d.log.LastSeq()
	}
	return protocol.Question{}, 0
}

func (d *desk) busy() bool {
	_, waiting := d.pending()
	return waiting != 0 || d.log.State() == protocol.Running
}

// say posts letters in one transaction with the change that they tell of.
func (d *desk) say(change func(tx *gorm.DB) error, letters ...letter) error {
	return d.DB.Transaction(func(tx *gorm.DB) error {
		if stays := tx.Find(&accountRow{}, d.account.ID); stays.RowsAffected == 0 {
			return stays.Error
		}
		return errors.Join(change(tx), post(tx, d.service, d.account.ID, letters...))
	})
}

func plain(texts []string) (letters []letter) {
	for _, text := range texts {
		letters = append(letters, letter{Text: text})
	}
	return letters
}

// conclude marks a message as done, with any replies to it.
func (d *desk) conclude(row inboxRow, replies ...string) error {
	return d.say(func(tx *gorm.DB) error { return finish(tx, "id = ?", row.ID).Error }, plain(replies)...)
}

// sort deals at once with an answer or an urgent command. The rest waits for its turn, behind ahead others.
func (d *desk) sort(row inboxRow, ahead int) error {
	got := row.Body
	if answered, err := d.tryAnswer(row); answered || err != nil {
		return err
	}
	switch name := commandIn(got); {
	case name == "help" || name == "start":
		return d.conclude(row, help)
	case name == "status":
		return d.conclude(row, d.status(ahead))
	case name == "stop":
		return d.stopAll(row, ahead)
	case got.Text+got.Forwarded == "" && len(got.Files) == 0:
		return d.conclude(row, "I can read only text and files.")
	case ahead >= mostQueued:
		return d.conclude(row, fmt.Sprintf("%d messages are waiting already, so that one was dropped. Send it again later, or send /stop.", mostQueued))
	}
	var replies []string
	switch _, waiting := d.pending(); {
	case waiting != 0 && waiting == row.Shown: // as in any chat, a new message drops the question
		_ = d.Stop(d.account.ChatID, "A new message took the place of its question.") // or else it has just been answered
	case d.busy() && ahead == 0:
		replies = []string{"I am still on the last message, and will take this one next. /stop ends both."}
	}
	return d.say(func(tx *gorm.DB) error { return tx.Model(&row).Update("stage", queued).Error }, plain(replies)...)
}
