package protocol

// Change tells a watcher of the whole service that something is worth fetching again.
type Change struct {
	Topic Topic `json:"topic"`
	// Chat is set if one chat has begun or ended a run, or has begun to wait.
	Chat *Chat `json:"chat,omitempty"`
	// Ended is set with Chat if a run has ended. Text is then the start of its answer, or
	// else of the question that the chat waits on.
	Ended *RunEnded `json:"ended,omitempty"`
	Text  string    `json:"text,omitempty"`
	// These are set with Ended: the run's id, its RunStarted.Origin, and how many rows its receipt's changes have.
	Run     string `json:"run,omitempty"`
	Origin  string `json:"origin,omitempty"`
	Changed int    `json:"changed,omitempty"`
}

func (Change) Tag() string { return "change" }

// Topic says what a Change is about.
type Topic string

// The topics. A change of the settings may change the Status too.
const (
	ChatsChanged    Topic = "chats"
	SettingsChanged Topic = "settings"
	StatusChanged   Topic = "status"
	FilesChanged    Topic = "files"
	// LearntChanged is for memory and skills.
	LearntChanged Topic = "learnt"
)

// ModelState says whether the managed model is in memory. It is "" for a server's.
type ModelState string

// The states of the managed model.
const (
	Unloaded ModelState = "unloaded"
	Loading  ModelState = "loading"
	Loaded   ModelState = "loaded"
)

// Destination is a place in the main window: "", "new", "inbox", "chat/ID", "settings/TAB" or "automations/ID". The last two may stop at the slash.
type Destination struct {
	Page string `json:"page,omitempty"`
}
