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

// SignIn is how a browser asks to be let in.
type SignIn struct {
	AccessKey string `json:"accessKey"`
}

// SignedIn has the bearer token that a browser then sends.
type SignedIn struct {
	Token string `json:"token"`
}

// Destination is a place in the main window: "", "new", "chat/ID", "settings[/TAB]", "inbox", "automations[/ID]" or "activity[/RUN]".
type Destination struct {
	Page string `json:"page,omitempty"`
}
