package protocol

import "time"

// APIOrigin is the Chat.Origin of one that was made with a key, or by Chat Completions.
const APIOrigin = "api"

// KeysChanged is the topic of the API keys.
const KeysChanged Topic = "keys"

// KeyRequest is what a key is called, and what it may do.
type KeyRequest struct {
	Name string `json:"name"`
	// Agent, if set, is the only one that it can use.
	Agent string `json:"agent,omitempty"`
	// Workspace is where its chats work. Without one, each has a scratch folder.
	Workspace string `json:"workspace,omitempty"`
	// Approves lets it say yes to its chats' approvals.
	Approves bool `json:"approves,omitempty"`
	// PerMinute is how many requests it may make. The default is 600.
	PerMinute int `json:"perMinute,omitempty"`
}

// Key lets a program use the HTTP API.
type Key struct {
	ID int `json:"id"`
	KeyRequest
	// Hint is the start of its secret.
	Hint    string    `json:"hint"`
	Created time.Time `json:"created"`
	// Used is to the minute, and absent if it never was.
	Used time.Time `json:"used,omitzero"`
	// Secret is given once, when the key is made.
	Secret string `json:"secret,omitempty"`
}
