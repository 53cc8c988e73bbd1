// Package bot is what a messaging service must offer to be a channel, with the parts that the services share.
package bot

import (
	"context"
	"io"
	"time"

	"osagent/backend/protocol"
)

// Service describes one, and opens its bots.
type Service struct {
	protocol.ChannelService
	// MaxMarkdown and MaxPlain bound a Message's Text, in UTF-16 units.
	MaxMarkdown, MaxPlain int
	// MaxFileIn and MaxFileOut are in bytes. The second is 0 if a bot cannot send files.
	MaxFileIn, MaxFileOut int64
	Buttons               bool
	// Open makes no request.
	Open func(Access) Bot
}

// Bot is one account of ours on a service. It is safe for concurrent use, but for Listen with itself.
// An error that is not a Fault is taken to be a passing one.
type Bot interface {
	// Identify checks the token.
	Identify(ctx context.Context) (Identity, error)
	// Listen passes on what comes in private chats, until it fails. It may then be called again, and may repeat updates.
	Listen(ctx context.Context, to Listener) error
	// Send returns the message's id.
	Send(ctx context.Context, room string, message Message) (string, error)
	RemoveButtons(ctx context.Context, room, messageID string) error
	// Typing shows for a few seconds that the bot is at work.
	Typing(ctx context.Context, room string) error
	Fetch(ctx context.Context, file File) (io.ReadCloser, error)
}

// Listener hears a Bot.
type Listener interface {
	Connected()
	// Receive keeps an update. Only then may the service be told that it has arrived.
	Receive(Update) error
	// Latest returns, by room, the key of each paired account's last message.
	Latest() (map[string]string, error)
}

// Identity is a bot as its service knows it.
type Identity struct{ ID, Name, Link string }

// Update is a message, or the press of a button. Its JSON is a stored format.
type Update struct {
	// Key is the same for a repeat, and differs from that of any other update in its room.
	Key      string `json:"-"`
	Room     string `json:"-"`
	UserID   string `json:"-"`
	UserName string `json:"-"`
	// Text is the sender's own words, and Forwarded someone else's.
	Text      string `json:"text,omitempty"`
	Forwarded string `json:"forwarded,omitempty"`
	Files     []File `json:"files,omitempty"`
	// Pressed is a Button's Data.
	Pressed string `json:"pressed,omitempty"`
}

// File is one that a user has sent. Source means something to its own Bot, and Bytes is 0 if unknown.
type File struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Bytes  int64  `json:"bytes,omitempty"`
}

// Message is text, with or without buttons, or else a file. No link in it should be previewed, and nobody mentioned.
type Message struct {
	// Nonce is the same at each attempt, and has at most 25 characters.
	Nonce string
	// Text is shown exactly as it is, unless it is Markdown.
	Text     string
	Markdown bool
	Buttons  []Button
	File     *Upload
}

// Upload is a file to send.
type Upload struct {
	Name    string
	Content []byte
}

// Button has at most 64 bytes of Data. Its JSON is a stored format.
type Button struct {
	Label string `json:"label"`
	Data  string `json:"data"`
}

// Pause waits, and returns ctx's error if that ends first.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err()
}
