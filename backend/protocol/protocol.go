// Package protocol holds what crosses the gateway. The entries of a chat's log
// are also what the database stores, so their JSON is a stored format: add
// fields and kinds, and never rename one.
//
// frontend/src/gateway/protocol.gen.ts is generated from these types by
// `go run ./build generate`.
package protocol

import "time"

// Chat is one conversation.
type Chat struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Workspace is the user's folder, or "" for the chat's own scratch folder.
	Workspace string `json:"workspace"`
	// ConfineReads keeps the chat from reading outside its folders.
	ConfineReads bool `json:"confineReads,omitempty"`
	// Agent is "" for the default one. MemoryOf is "" for the shared memory, the agent's name for its own, or NoMemory.
	Agent    string `json:"agent,omitempty"`
	MemoryOf string `json:"memoryOf,omitempty"`
	// Origin is the front door that made it.
	Origin string `json:"origin"`
	// Automation is the id of the one whose run began it. Such a chat starts in the archive.
	Automation string    `json:"automation,omitempty"`
	State      ChatState `json:"state"`
	UpdatedAt  time.Time `json:"updatedAt"`
	Pinned     bool      `json:"pinned,omitempty"`
	Archived   bool      `json:"archived,omitempty"`
	// Match is the text around a search's words, if it found them in a message.
	Match string `json:"match,omitempty"`
}

// ChatChange sets what it has.
type ChatChange struct {
	Title    *string `json:"title,omitempty"`
	Pinned   *bool   `json:"pinned,omitempty"`
	Archived *bool   `json:"archived,omitempty"`
}

// TypedOrigin is the Chat.Origin of the record of one call that the user typed.
const TypedOrigin = "typed"

// ChatState says whether a chat has a run in progress.
type ChatState string

// The states of a chat. A Waiting one needs an answer to its last Question.
const (
	Idle    ChatState = "idle"
	Running ChatState = "running"
	Waiting ChatState = "waiting"
)

// NewChat is the request to create a chat.
type NewChat struct {
	Workspace    string `json:"workspace,omitempty"`
	ConfineReads bool   `json:"confineReads,omitempty"`
	Agent        string `json:"agent,omitempty"`
	// These are for the engine's own use. Unless set, ID is new, MemoryOf follows from Agent, Origin
	// is the engine's, and Title comes from the first message.
	ID, MemoryOf, Origin, Title, Automation string `json:"-"`
}

// Message is what the user sends. Attachments are full paths.
type Message struct {
	Text        string   `json:"text"`
	Attachments []string `json:"attachments,omitempty"`
	// Replaces is the Seq of the message that began an earlier run. The chat goes on from
	// just before that run, which stays in the log but leaves the chat.
	Replaces int `json:"replaces,omitempty"`
	// Preface and Event are as in UserMessage, and Origin as in RunStarted. A queue keeps none of them.
	Preface, Event, Origin string `json:"-"`
}

// Started is the reply to a Message.
type Started struct {
	Run string `json:"run"`
	// Queued means that the run was already at work, and gets the message at its next step.
	Queued bool `json:"queued,omitempty"`
}

// ModelChoice sets the model: either a GGUF File, or a saved Provider.
type ModelChoice struct {
	File     string `json:"file,omitempty"`
	Provider string `json:"provider,omitempty"`
}

// Status is what a front end shows outside any chat. It never holds a key.
type Status struct {
	// Model is "" until there is one to use.
	Model      string     `json:"model"`
	ModelState ModelState `json:"modelState,omitempty"`
	// ModelProblem says why a chosen model cannot be used.
	ModelProblem string `json:"modelProblem,omitempty"`
	// RemoteHost is where prompts go, if they leave this machine.
	RemoteHost string `json:"remoteHost,omitempty"`
	// Filtered means that they pass the privacy filter.
	Filtered bool `json:"filtered,omitempty"`
	// ModelFiles lists the GGUF files in the data folder.
	ModelFiles []string `json:"modelFiles,omitempty"`
	// ConfigProblem says why config.json cannot be read.
	ConfigProblem string `json:"configProblem,omitempty"`
	// DataNotice tells of a damaged database that was set aside, until it is dismissed.
	DataNotice string `json:"dataNotice,omitempty"`
	// JustRestored means that DataNotice is good news, of a backup that was restored.
	JustRestored bool `json:"justRestored,omitempty"`
	// SandboxProblem says why commands are not confined.
	SandboxProblem string `json:"sandboxProblem,omitempty"`
	// SandboxLimits says what the sandbox in use cannot confine.
	SandboxLimits string `json:"sandboxLimits,omitempty"`
	// Home is the user's home folder, and Folders their Downloads and the like.
	Home          string   `json:"home,omitempty"`
	Folders       []string `json:"folders,omitempty"`
	HotkeyProblem string   `json:"hotkeyProblem,omitempty"`
	// NoDisplay means that the service has no windows, hotkey or notifications, and can open nothing in an app.
	NoDisplay bool `json:"noDisplay,omitempty"`
}

// Failure is the body of every error response.
type Failure struct {
	Error string `json:"error"`
}
