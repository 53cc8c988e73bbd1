package channel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"gorm.io/gorm"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/internal/ids"
	"osagent/backend/internal/store"
	"osagent/backend/internal/untrusted"
	"osagent/backend/protocol"
)

const fetchAttempts = 3

// begin starts a message's run. Both ids are saved first, so that after a crash the log shows whether it has run.
func (d *desk) begin(ctx context.Context, row inboxRow) (moved bool, err error) {
	request := protocol.NewChat{ID: d.account.ChatID, Origin: protocol.ChannelOrigin, Agent: d.settings.Agent, ConfineReads: !d.settings.ReadAnywhere}
	if !d.settings.Memory {
		request.MemoryOf = protocol.NoMemory
	}
	var letters []letter
	if chat, err := d.Chat(request.ID); errors.Is(err, store.ErrNoChat) {
		request.ID = ids.New()
	} else if err != nil {
		return false, err
	} else if chat.Agent != request.Agent || chat.ConfineReads != request.ConfineReads || request.MemoryOf == protocol.NoMemory && chat.MemoryOf != protocol.NoMemory {
		request.ID, letters = ids.New(), []letter{{Text: "This channel’s settings have changed, so this is a new chat."}}
		d.Release(chat.ID)
	}
	row.RunID, row.Stage = cmp.Or(row.RunID, ids.New()), begun
	err = d.say(func(tx *gorm.DB) (err error) {
		if request.ID != d.account.ChatID {
			err = d.moveTo(tx, request.ID)
		}
		return errors.Join(err, tx.Model(&row).Select("run_id", "stage").Updates(row).Error)
	}, letters...)
	if err != nil {
		return false, err
	}
	message, err := d.message(ctx, row.Body)
	if stays := d.DB.Find(&accountRow{}, d.account.ID); stays.RowsAffected == 0 { // a download can take minutes
		return false, stays.Error
	} else if err == nil {
		d.chats.Store(d.account.ID, request.ID)
		err = d.Begin(request, row.RunID, message)
	}
	switch {
	case ctx.Err() != nil || errors.Is(err, ErrBusy):
		return false, nil
	case err != nil:
		return true, d.conclude(row, "I could not start on that: "+err.Error()+".")
	case request.ID != d.account.ChatID:
		d.Changed()
	}
	return true, d.conclude(row)
}

func (d *desk) message(ctx context.Context, got bot.Update) (protocol.Message, error) {
	message := protocol.Message{Text: got.Text, Origin: protocol.ChannelOrigin}
	if got.Forwarded != "" {
		message.Text = cmp.Or(got.Text, "I am forwarding a message.")
		message.Event = untrusted.Opening("a forwarded message") + untrusted.Visible(got.Forwarded) + "\n" + untrusted.Closing("")
	}
	for _, file := range got.Files {
		path, err := d.fetch(ctx, file)
		for attempt := 1; err != nil && !bot.FaultOf(err).Final() && attempt < fetchAttempts && bot.Pause(ctx, backOff(attempt, err)) == nil; attempt++ {
			path, err = d.fetch(ctx, file)
		}
		if err != nil {
			return message, fmt.Errorf("%s did not arrive: %w", visible(file.Name), err)
		}
		message.Attachments = append(message.Attachments, path)
	}
	return message, nil
}

// fetch stages a file for a message to attach.
func (d *desk) fetch(ctx context.Context, file bot.File) (path string, err error) {
	limit := d.service.MaxFileIn
	tooLarge := bot.Fault{Status: http.StatusRequestEntityTooLarge, Text: fmt.Sprintf("a file from %s can have %d MB", d.service.Name, limit>>20)}
	if file.Bytes > limit {
		return "", tooLarge
	}
	ctx, cancel := context.WithTimeout(ctx, bot.FilePatience)
	defer cancel()
	content, err := d.bot.Fetch(ctx, file)
	if err != nil {
		return "", err
	}
	defer content.Close()
	bounded := &io.LimitedReader{R: content, N: limit + 1}
	staged, err := d.Upload(file.Name, bounded)
	if bounded.N == 0 {
		os.Remove(staged.Path)
		return "", tooLarge
	}
	return staged.Path, err
}
