package protocol

// Event is what a watcher of a chat receives: one Snapshot, then the others in order.
type Event interface {
	Variant
	event()
}

// Snapshot is a chat as it stands.
type Snapshot struct {
	Chat    Chat    `json:"chat"`
	Entries []Entry `json:"entries,omitempty"`
	Live    Live    `json:"live"`
}

// Live is the part of a run that is not in the log yet.
type Live struct {
	// Text and Reasoning grow by deltas, until a Reply, a Retry or the run's end.
	Text      string `json:"text"`
	Reasoning string `json:"reasoning"`
	// Output holds the latest output of each running call, until its ToolResult.
	Output map[string]string `json:"output,omitempty"`
	// Activity lasts until the next delta or entry.
	Activity string `json:"activity"`
	// Jobs lists the background jobs that are running.
	Jobs []Job `json:"jobs,omitempty"`
	// Queued lists the messages that wait for the run's next step.
	Queued []Message `json:"queued,omitempty"`
}

// Job is a command that runs on in the background.
type Job struct {
	ID      int    `json:"id"`
	Command string `json:"command"`
}

// Jobs replaces the list of running jobs.
type Jobs struct {
	Running []Job `json:"running,omitempty"`
}

// Queue replaces the list of queued messages.
type Queue struct {
	Messages []Message `json:"messages,omitempty"`
}

// MaxLiveOutput is how many bytes of a running call's latest output are kept.
const MaxLiveOutput = 32 << 10

// TextDelta is a piece of the reply being written.
type TextDelta struct {
	Delta string `json:"delta"`
}

// ReasoningDelta is a piece of the reply's reasoning.
type ReasoningDelta struct {
	Delta string `json:"delta"`
}

// OutputDelta is output of a running call. A slow watcher gets only the latest.
type OutputDelta struct {
	CallID string `json:"callId"`
	Delta  string `json:"delta"`
}

// Activity names a wait, such as loading the model.
type Activity struct {
	Text string `json:"text"`
}

// Retry voids the reply being written, and is also the new Activity.
type Retry struct {
	Text string `json:"text"`
}

// ContextUse estimates how full the model's context window is.
type ContextUse struct {
	UsedTokens int `json:"usedTokens"`
	MaxTokens  int `json:"maxTokens"`
	Percent    int `json:"percent"`
}

// Events returns one value of each kind of Event.
func Events() []Event {
	return []Event{Snapshot{}, Entry{}, TextDelta{}, ReasoningDelta{}, OutputDelta{}, Activity{}, Retry{}, ContextUse{}, Jobs{}, Queue{}}
}

func (Snapshot) Tag() string       { return "snapshot" }
func (Entry) Tag() string          { return "entry" }
func (TextDelta) Tag() string      { return "text_delta" }
func (ReasoningDelta) Tag() string { return "reasoning_delta" }
func (OutputDelta) Tag() string    { return "tool_output_delta" }
func (Activity) Tag() string       { return "activity" }
func (Retry) Tag() string          { return "retry" }
func (Jobs) Tag() string           { return "jobs" }
func (Queue) Tag() string          { return "queue" }
func (ContextUse) Tag() string     { return "context:update" }

func (Snapshot) event()       {}
func (Entry) event()          {}
func (TextDelta) event()      {}
func (ReasoningDelta) event() {}
func (OutputDelta) event()    {}
func (Activity) event()       {}
func (Retry) event()          {}
func (Jobs) event()           {}
func (Queue) event()          {}
func (ContextUse) event()     {}
