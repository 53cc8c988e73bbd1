package engine

import (
	"context"
	"errors"

	"osagent/backend/internal/channel"
	"osagent/backend/internal/secrets"
	"osagent/backend/protocol"
)

// ChannelBook is the chat channels and their paired accounts.
type ChannelBook = channel.Book

// ChannelServices returns those on which a channel can be made.
func ChannelServices() []protocol.ChannelService { return channel.Services() }

// Channels returns the book.
func (e *Engine) Channels() ChannelBook {
	return ChannelBook{
		DB: e.saved.DB(), Secrets: secrets.Store{Dir: e.dir}, Agent: e.Agents().Known, Stop: e.stopFor,
		Changed: e.teller(protocol.ChannelsChanged),
	}
}

func (e *Engine) beginFromChannel(request protocol.NewChat, runID string, message protocol.Message) error {
	_, err := e.store.Chat(request.ID)
	if errors.Is(err, ErrNoChat) {
		_, err = e.CreateChat(request)
	}
	if err == nil {
		err = e.with(request.ID, func(c *chat) error { return e.sendAs(c, runID, message) })
	}
	if errors.Is(err, ErrBusy) || errors.Is(err, errElsewhere) {
		return channel.ErrBusy
	}
	return err
}

func (e *Engine) channelChats() channel.Chats {
	return channel.Chats{
		Chat: e.store.Chat, Log: e.logOf, Begin: e.beginFromChannel, Answer: e.Answer, Upload: e.Composer().Upload, Release: e.releaseChat,
		Restore: func(ctx context.Context, chat string, redo bool) (protocol.Restored, error) {
			if redo {
				return e.History().Redo(ctx, Within{Chat: chat}, protocol.Selection{})
			}
			return e.History().Undo(ctx, Within{Chat: chat}, protocol.Selection{})
		},
		Artifact: func(chat, id string) (string, error) {
			found, err := e.Artifact(chat, id)
			return found.Path(), err
		},
	}
}
