package protocol

import "time"

// Origin says who made a change to memory or to a skill. Its values are stored.
type Origin string

// The origins. ByHand is an edit made outside OSagent.
const (
	ByUser     Origin = "user"
	ByHand     Origin = "hand"
	ByAgent    Origin = "agent"
	ByLearning Origin = "learning"
)

// Memory is what is known of the user, apart from the facts, which are searched.
type Memory struct {
	Files []MemoryFile `json:"files"`
	// Suggestions may have come from a file or a page, and wait to be accepted.
	Suggestions []Fact `json:"suggestions,omitempty"`
	// Unlearnt counts the chats that are yet to be learnt from, and NotLearning says why they will not be.
	Unlearnt    int    `json:"unlearnt"`
	NotLearning string `json:"notLearning,omitempty"`
}

// MemoryFile is one of the two that every new chat is given.
type MemoryFile struct {
	// Name is "user" or "memory".
	Name string `json:"name"`
	Path string `json:"path"`
	Text string `json:"text"`
	// Cap is how many characters the model may fill.
	Cap     int    `json:"cap"`
	Problem string `json:"problem,omitempty"`
}

// TextEdit replaces a text, unless that is no longer the Base from which the edit began.
type TextEdit struct {
	Base string `json:"base"`
	Text string `json:"text"`
}

// Revision is one change to a memory file or a skill.
type Revision struct {
	ID int `json:"id"`
	// Subject is the file, from the data folder.
	Subject string    `json:"subject"`
	Source  Origin    `json:"source"`
	Chat    string    `json:"chat,omitempty"`
	Time    time.Time `json:"time"`
	Diff    string    `json:"diff"`
}

// Fact is something known, for which the memory files have no room or no need.
type Fact struct {
	ID        int    `json:"id"`
	Entity    string `json:"entity"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
	Source    Origin `json:"source"`
	// Chat is the one that it came from, and goes with.
	Chat      string    `json:"chat,omitempty"`
	ChatTitle string    `json:"chatTitle,omitempty"`
	Time      time.Time `json:"time"`
	// Replaces is the line that a suggestion would take the place of.
	Replaces string `json:"replaces,omitempty"`
}

// Noted is the Predicate of a fact whose Object is a whole sentence.
const Noted = "noted"

// Sentence words a fact.
func (f Fact) Sentence() string {
	if f.Predicate == Noted {
		return f.Object
	}
	return f.Entity + " " + f.Predicate + " " + f.Object
}

// FactEdit corrects a fact.
type FactEdit struct {
	Entity    string `json:"entity"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
}

// Summary is what was learnt of a chat as a whole.
type Summary struct {
	Chat  string    `json:"chat"`
	Title string    `json:"title"`
	Text  string    `json:"text"`
	Time  time.Time `json:"time"`
}

// Remembered is the record of a change that a run made to memory.
type Remembered struct {
	// Text words it. Revision or Fact, if not 0, is what would take it back.
	Text     string `json:"text"`
	Revision int    `json:"revision,omitempty"`
	Fact     int    `json:"fact,omitempty"`
	// Suggested means that the fact waits to be accepted.
	Suggested bool `json:"suggested,omitempty"`
}

// Learnt counts what came of learning from the idle chats.
type Learnt struct {
	Chats  int `json:"chats"`
	Facts  int `json:"facts"`
	Drafts int `json:"drafts"`
}
