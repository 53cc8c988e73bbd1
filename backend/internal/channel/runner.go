package channel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// ErrBusy means that a chat is at work on something else.
var ErrBusy = errors.New("the chat is busy")

// afterError is the pause, in seconds, when the database fails.
const afterError = 10

// Chats is what a Runner needs of the engine. For a chat that is gone, the error is store.ErrNoChat.
type Chats struct {
	Chat func(id string) (protocol.Chat, error)
	// Log closes a run whose process has died.
	Log func(chat string) (transcript.Log, error)
	// Begin makes the chat, unless it is there, and starts a run of that id. Its error may be ErrBusy.
	Begin  func(chat protocol.NewChat, run string, message protocol.Message) error
	Answer func(chat string, answer protocol.Answer) error
	// Restore undoes, or redoes, a chat's latest run.
	Restore func(ctx context.Context, chat string, redo bool) (protocol.Restored, error)
	Upload  func(name string, content io.Reader) (protocol.Location, error)
	// Artifact returns where the chat's copy is.
	Artifact func(chat, id string) (string, error)
	// Release ends what a chat's runs have left running.
	Release func(chat string)
}

// Runner keeps a line open for each channel that is not paused. A data folder has at most one.
type Runner struct {
	Book
	Chats
	// Report is told of failures that no channel's state shows.
	Report func(error)

	lines map[string]*line
	// chats has the chat that each account was last known to have.
	chats sync.Map
}

// Run works until ctx ends. Changes is the engine's news.
func (r *Runner) Run(ctx context.Context, changes <-chan protocol.Change) {
	r.lines = map[string]*line{}
	defer func() {
		for _, open := range r.lines {
			open.close()
		}
	}()
	for {
		var again <-chan time.Time
		if err := r.reconcile(ctx); err != nil && ctx.Err() == nil {
			r.Report(fmt.Errorf("channels: %w", err))
			again = time.After(afterError * second)
		}
		for due := false; !due; {
			select {
			case change := <-changes:
				if due = change.Topic == protocol.ChannelsChanged; change.Topic == protocol.ChatsChanged {
					for _, open := range r.lines {
						open.toDesk.ring()
					}
				}
			case <-again:
				due = true
			case <-ctx.Done():
				return
			}
		}
	}
}

// reconcile brings the lines in step with the Book, and stops the work of accounts that have left it.
func (r *Runner) reconcile(ctx context.Context) error {
	var rows []channelRow
	if err := r.DB.Where("NOT paused").Find(&rows).Error; err != nil {
		return err
	}
	wanted := map[string]channelRow{}
	for _, row := range rows {
		wanted[row.ID] = row
	}
	for id, open := range r.lines {
		if row, kept := wanted[id]; !kept || row.Revision != open.revision {
			open.close()
			delete(r.lines, id)
		}
	}
	for id, row := range wanted {
		if r.lines[id] == nil {
			r.lines[id] = openLine(ctx, r, row)
		}
	}
	for account, chat := range r.chats.Range {
		var count int64
		if err := r.DB.Model(&accountRow{}).Where("id = ?", account).Count(&count).Error; err != nil {
			return err
		} else if count == 0 {
			r.abandon(chat.(string))
			r.chats.Delete(account)
		}
	}
	return nil
}

func (r *Runner) abandon(chat string) {
	_ = r.Stop(chat, unpaired) // it may be idle, or gone
	r.Release(chat)
}
