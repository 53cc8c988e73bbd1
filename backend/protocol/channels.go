package protocol

import "time"

// ChannelsChanged is the topic of the chat channels and their paired accounts.
const ChannelsChanged Topic = "channels"

// ChannelService is a messaging service on which a channel can be made.
type ChannelService struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Server is its usual address.
	Server string `json:"server"`
	// Steps say how to get a bot and its token.
	Steps []string `json:"steps"`
}

// ChannelSettings is what the user chooses of a channel. Its JSON is a stored format.
type ChannelSettings struct {
	// Service is a ChannelService's ID, and never changes. Without a Name, the channel has the service's.
	Service string `json:"service"`
	Name    string `json:"name,omitempty"`
	// Server is "" for the service's usual one.
	Server string `json:"server,omitempty"`
	Agent  string `json:"agent,omitempty"`
	// ReadAnywhere lets its chats read outside their folders without asking.
	ReadAnywhere bool `json:"readAnywhere,omitempty"`
	// Memory lets them use and change their agent's memory.
	Memory bool `json:"memory,omitempty"`
	// LocalApprovals means that a paired account can refuse an approval, but not give one.
	LocalApprovals bool `json:"localApprovals,omitempty"`
}

// ChannelDraft adds or changes a channel. Without a Token, a change keeps the one that is saved.
type ChannelDraft struct {
	Settings ChannelSettings `json:"settings"`
	Token    string          `json:"token,omitempty"`
}

// Channel is a bot through which paired accounts chat with OSagent. It never holds the token.
type Channel struct {
	ID       string          `json:"id"`
	Settings ChannelSettings `json:"settings"`
	// Bot is its name on the service, and Link a page there that leads to it, if there is one.
	Bot  string `json:"bot"`
	Link string `json:"link,omitempty"`
	// State is as the service last left it. Problem says why it is retrying or has failed.
	State    ChannelState     `json:"state"`
	Problem  string           `json:"problem,omitempty"`
	Accounts []ChannelAccount `json:"accounts,omitempty"`
	// PairingUntil is set while a pairing code is good. PairingSpoilt means that wrong guesses ended the last one.
	PairingUntil  time.Time `json:"pairingUntil,omitzero"`
	PairingSpoilt bool      `json:"pairingSpoilt,omitempty"`
}

// ChannelState says whether a channel hears its messages.
type ChannelState string

// The states of a channel. A failed one waits until it is changed or resumed, or the service starts again.
const (
	ChannelOff        ChannelState = "off"
	ChannelPaused     ChannelState = "paused"
	ChannelConnecting ChannelState = "connecting"
	ChannelConnected  ChannelState = "connected"
	ChannelRetrying   ChannelState = "retrying"
	ChannelFailed     ChannelState = "failed"
)

// ChannelAccount is a paired account.
type ChannelAccount struct {
	// ID and Name are the service's, and Name is as it was at pairing.
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Paired time.Time `json:"paired"`
	// Chat is its present one, if it has one.
	Chat string `json:"chat,omitempty"`
	// Problem says why what is meant for it has not been sent yet.
	Problem string `json:"problem,omitempty"`
}

// PairingCode pairs the first account that sends it to the bot.
type PairingCode struct {
	Code  string    `json:"code"`
	Until time.Time `json:"until"`
}
