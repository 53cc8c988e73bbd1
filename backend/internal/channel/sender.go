package channel

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"golang.org/x/time/rate"
	"gorm.io/gorm"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/internal/ids"
	"osagent/backend/protocol"
)

const (
	// burst is how many messages may go at once, before the pace of one a second holds.
	burst = 3
	// typingEvery is in seconds, and less than any service shows it for.
	typingEvery = 4
	// linger is how long closing waits for a message that is on its way, which would otherwise be sent again.
	linger = 3 * time.Second
)

// sender empties a line's outbox, in order.
type sender struct {
	*line
	pace  *rate.Limiter
	typed time.Time
}

func (l *line) keepSending(ctx context.Context) error {
	s := sender{line: l, pace: rate.NewLimiter(rate.Every(second), burst)}
	for failures := 0; ctx.Err() == nil; {
		sent, err := s.sendNext(ctx)
		if err == nil && !sent {
			err = s.idle(ctx)
		}
		switch {
		case bot.FaultOf(err).Fatal:
			return err
		case err == nil:
			failures = 0
		default:
			_ = bot.Pause(ctx, backOff(failures, err))
			failures++
		}
	}
	return ctx.Err()
}

// idle waits for the desk, and meanwhile shows which chats are at work.
func (s *sender) idle(ctx context.Context) error {
	accounts, err := accountsOf(s.DB, s.id)
	if err != nil {
		return err
	}
	var again <-chan time.Time
	due := time.Since(s.typed) >= typingEvery*second
	for _, account := range accounts {
		if account.ChatState != protocol.Running || account.Blocked || !s.isOurs(account.ChatID) {
			continue
		}
		if due {
			s.typed, err = time.Now(), s.bot.Typing(ctx, account.Room)
		}
		if bot.FaultOf(err).RetryAfter > 0 { // no other failure of it matters
			return err
		}
		again = time.After(typingEvery*second - time.Since(s.typed))
	}
	select {
	case <-s.toSender:
	case <-again:
	case <-ctx.Done():
	}
	return nil
}

func (s *sender) isOurs(chat string) bool {
	log, _ := s.Log(chat) // the desk reports a failure
	return fromChannel(log.LastRun())
}

func (s *sender) sendNext(ctx context.Context) (sent bool, err error) {
	var next outboxRow
	var account accountRow
	err = s.DB.Where("account_id IN (SELECT id FROM channel_accounts WHERE channel_id = ? AND NOT blocked)", s.id).Order("id").Limit(1).Find(&next).Error
	if err != nil || next.ID == 0 {
		return false, err
	}
	if next.Body.Text != "" || next.Body.File != "" {
		if err := s.pace.Wait(ctx); err != nil {
			return false, err
		}
	}
	if err := s.DB.Take(&account, next.AccountID).Error; err != nil { // it may just have been unpaired
		return false, err
	}
	if next.Body.Shows != nil { // beforehand, since a reply can come before the service's own
		if err := s.DB.Model(&accountRow{ID: account.ID}).Update("shown", *next.Body.Shows).Error; err != nil {
			return false, err
		}
	}
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(linger, cancel) })()
	buttons, failure := s.deliver(lingering, account, next.Body)
	if failure != nil && lingering.Err() != nil {
		return false, failure
	}
	return true, s.record(account, next, buttons, failure)
}

// deliver returns the id of the message that has buttons afterwards.
func (s *sender) deliver(ctx context.Context, account accountRow, out letter) (buttons string, err error) {
	if buttons = account.Buttons; out.Settles && buttons != "" {
		if err := s.bot.RemoveButtons(ctx, account.Room, buttons); err != nil && !bot.FaultOf(err).Final() {
			return buttons, err
		}
		buttons = ""
	}
	message := bot.Message{Nonce: out.Nonce, Text: out.Text, Markdown: out.Markdown, Buttons: out.Buttons}
	if out.File != "" {
		content, err := os.ReadFile(out.Path)
		if err != nil {
			return buttons, bot.Fault{Status: http.StatusGone, Text: "the chat no longer has it"}
		}
		message.File = &bot.Upload{Name: out.File, Content: content}
	} else if out.Text == "" {
		return buttons, nil
	}
	id, err := s.bot.Send(ctx, account.Room, message)
	if err == nil && len(out.Buttons) > 0 {
		buttons = id
	}
	return buttons, err
}

// record saves what became of a letter. It returns a failure that is worth another attempt.
func (s *sender) record(account accountRow, sent outboxRow, buttons string, failure error) (passing error) {
	fault := bot.FaultOf(failure)
	now := accountRow{ID: account.ID, Buttons: buttons, Shown: account.Shown}
	columns := []string{"buttons", "problem"}
	if failure != nil {
		columns = append(columns, "shown")
	}
	err := s.DB.Transaction(func(tx *gorm.DB) (err error) {
		switch {
		case fault.Status == http.StatusForbidden && sent.Body.File == "":
			now.Blocked, now.Problem = true, "Messages to it are refused, as when it has blocked the bot. They wait until it writes again."
			columns = append(columns, "blocked")
		case failure != nil && (fault.Fatal || !fault.Final()):
			now.Problem, passing = "A message to it waits: "+failure.Error()+".", failure
		case failure != nil && !sent.Body.Apology:
			sent.Body = apology(sent.Body, failure)
			err = tx.Model(&sent).Select("body").Updates(sent).Error
		default:
			if err = tx.Delete(&sent).Error; failure != nil {
				now.Problem = "A message to it was given up: " + failure.Error() + "."
			}
		}
		return errors.Join(err, tx.Model(&now).Select(columns).Updates(now).Error)
	})
	if now.Problem != account.Problem {
		s.Changed()
	}
	return errors.Join(passing, err)
}

func apology(refused letter, why error) letter {
	what := "A message"
	if refused.File != "" {
		what = refused.File
	}
	return letter{Nonce: ids.New(), Apology: true, Text: fmt.Sprintf("%.200s could not be sent: %.300s. %s", what, why.Error(), seeComputer)}
}
