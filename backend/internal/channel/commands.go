package channel

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

const help = `Send me a task or a question, and I will work on it on your computer.

/new starts a new chat
/stop ends what I am doing
/undo puts back the files that I last changed
/redo changes them again
/status says what I am doing
/help shows this`

const (
	seeComputer = "It is in this chat on your computer."
	// restorePatience bounds the wait for a folder that another run is changing.
	restorePatience = 5 * time.Minute
)

// commandIn returns the name of the command that is all of a message, or "".
func commandIn(got bot.Update) string {
	words := strings.Fields(strings.ToLower(got.Text))
	if len(words) == 0 || len(words) > 1 && words[0] != "/start" || len(got.Files) > 0 || !strings.HasPrefix(words[0], "/") {
		return ""
	}
	name, _, _ := strings.Cut(words[0][1:], "@")
	return name
}

func (d *desk) status(queued int) string {
	text := "I am idle."
	if question, waiting := d.pending(); waiting != 0 {
		text = "I am waiting for your answer: " + visible(question.Reason)
	} else if d.busy() {
		text = "I am working."
	}
	if queued > 0 {
		text += "\n" + english.Plural(queued, "message is", "messages are") + " waiting."
	}
	return text
}

// stopAll ends the run, whose own end then says so, and drops the messages that came before row.
func (d *desk) stopAll(row inboxRow, ahead int) error {
	var replies []string
	if d.busy() {
		if err := d.Stop(d.account.ChatID, ""); err != nil {
			replies = append(replies, "I could not stop: "+err.Error()+".")
		} else if !fromChannel(d.log.LastRun()) {
			replies = append(replies, "Stopped.")
		}
	} else if ahead == 0 {
		replies = append(replies, "There is nothing to stop.")
	}
	if ahead > 0 {
		replies = append(replies, "Dropped "+english.Plural(ahead, "waiting message", "")+".")
	}
	return d.say(func(tx *gorm.DB) error {
		return finish(tx, "account_id = ? AND id <= ? AND stage != 'done'", d.account.ID, row.ID).Error
	}, plain(replies)...)
}

// takeTurn acts on the oldest message, when the chat is free.
func (d *desk) takeTurn(ctx context.Context, row inboxRow) (moved bool, err error) {
	switch name := commandIn(row.Body); name {
	case "new":
		err = d.say(func(tx *gorm.DB) error {
			return errors.Join(d.moveTo(tx, ""), finish(tx, "id = ?", row.ID).Error)
		}, letter{Text: "This is a new chat."})
		d.Release(d.account.ChatID)
		return true, err
	case "undo", "redo":
		return true, d.restore(ctx, row, name)
	}
	return d.begin(ctx, row)
}

// moveTo gives the account another chat.
func (d *desk) moveTo(tx *gorm.DB, chat string) error {
	return tx.Model(&accountRow{ID: d.account.ID}).Select("chat_id", "told", "question", "answered", "shown").Updates(accountRow{ChatID: chat}).Error
}

// restore is never repeated, since a second undo would take back another run.
func (d *desk) restore(ctx context.Context, row inboxRow, verb string) error {
	nothing := "There is nothing to " + verb + " in this chat."
	if row.Stage == begun {
		return d.conclude(row, "OSagent quit during your /"+verb+", which may or may not have been done. Look at this chat on your computer.")
	} else if len(d.log) == 0 {
		return d.conclude(row, nothing)
	} else if err := d.DB.Model(&row).Update("stage", begun).Error; err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, restorePatience)
	defer cancel()
	switch restored, err := d.Restore(ctx, d.account.ChatID, verb == "redo"); {
	case errors.Is(err, undo.ErrNothing):
		return d.conclude(row, nothing)
	case err != nil:
		return d.conclude(row, fmt.Sprintf("I could not %s it: %v.", verb, err))
	default:
		return d.conclude(row, restoredWords(verb, restored))
	}
}

func restoredWords(verb string, restored protocol.Restored) string {
	text := map[string]string{"undo": "Undone: ", "redo": "Redone: "}[verb] + changeWords(restored.Files, restored.Total) + "."
	if restored.Total == 0 {
		text = "No file was restored."
	} else if restored.Resumed {
		text = "I finished an earlier undo or redo instead, which had been cut short."
	}
	var left []string
	for _, file := range restored.Left {
		left = append(left, file.Path+" ("+file.Reason+")")
	}
	if len(left) > 0 {
		text += "\nLeft as it is: " + some(left, len(left)) + "."
	}
	return visible(text)
}
