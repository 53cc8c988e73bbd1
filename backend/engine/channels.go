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

// ErrNoChannel means that there is none of that name or id.
var ErrNoChannel = channel.ErrNoChannel

// ChannelServices returns those on which a channel can be made.
func ChannelServices() []protocol.ChannelService { return channel.Services() }

// Channels returns the book.
func (e *Engine) Channels() ChannelBook {
	return ChannelBook{
		DB: e.saved.DB(), Secrets: secrets.Store{Dir: e.dir}, Agent: e.Automations().Agent, Stop: e.stopFor,
		Changed: func() { e.news.Changed(protocol.ChannelsChanged) },
	}
}

// KeepChannelsOpen answers the channels until the engine closes. Only the service may call it.
func (e *Engine) KeepChannelsOpen(report func(error)) {
	changes, stop := e.news.Watch()
	runner := channel.Runner{Book: e.Channels(), Report: report, Chats: channel.Chats{
		Chat: e.store.Chat, Log: e.logOf, Begin: e.beginFromChannel, Answer: e.Answer, Upload: e.Upload, Release: e.releaseChat,
		Restore: func(ctx context.Context, chat string, redo bool) (protocol.Restored, error) {
			if redo {
				return e.Redo(ctx, Within{Chat: chat}, protocol.Selection{})
			}
			return e.Undo(ctx, Within{Chat: chat}, protocol.Selection{})
		},
		Artifact: func(chat, id string) (string, error) {
			found, err := e.Artifact(chat, id)
			return found.Path(), err
		},
	}}
	e.runs.Go(func() {
		defer stop()
		runner.Run(e.ctx, changes)
	})
}

func (e *Engine) beginFromChannel(request protocol.NewChat, runID string, message protocol.Message) error {
	_, err := e.store.Chat(request.ID)
	if errors.Is(err, ErrNoChat) {
		_, err = e.CreateChat(request)
	}
	if err == nil {
		err = e.with(request.ID, func(c *chat) error { return e.sendAs(c, runID, message) })
	}
	if errors.Is(err, ErrBusy) || errors.Is(err, ErrElsewhere) {
		return channel.ErrBusy
	}
	return err
}
